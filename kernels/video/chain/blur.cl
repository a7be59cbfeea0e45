// A tile of a pass that is one short blur and nothing else. Components do not mix, so a row is just samples, and a
// grid's width counts those. A work-item blurs a run of them across, in every row that the tile reaches, and sums those
// runs down. A Filter has half the bell across, from its middle, and from its eighth weight half the bell down.

#define LOCAL_FLOATS 0
#define RUN 8
#define DOWN_BELL 7

// In samples of a grid: subsampled chroma has fewer within the radius.
#define REACH(grid, shift) (((RADIUS - 1) >> (grid) * (shift)) + 1)
// The samples that a run's filter reaches on each side, and the same in whole pieces of four.
#define LEAD(grid) (REACH(grid, IN_SHIFT_X) * IN_STEP(grid))
#define HALO(grid) ((LEAD(grid) + 3) & -4)
#define MOST_HALO (RADIUS * LONGEST_STEP)

// One plane of one field, from its first row.
typedef struct {
    global const uchar* source;
    ulong source_pitch;
    global uchar* target;
    ulong target_pitch;
} Rows;

// Of runs that lie `step` apart around `middle`.
INLINE float8 bell_sum(JOB_SPACE const float* weights, float scale, const float* middle, int step, int reach) {
    float8 sum;
    UNROLLED for (int tap = -reach; tap <= reach; ++tap) {
        const float8 weight = (float8)(weights[tap < 0 ? -tap : tap] * scale);
        const float8 run = vload8(0, middle + tap * step);
        sum = tap == -reach ? weight * run : fma(weight, run, sum);
    }
    return sum;
}

INLINE global const Sample* source_row(JOB_SPACE const Grid* own, const Rows* rows, int y) {
    return (global const Sample*)(rows->source + (uint)min(max(y, 0), own->height - 1) * rows->source_pitch);
}

INLINE float16 load_values(global const Sample* first, int count) {
    return sample_values(load_whole(first, 0, 1, count, WIDEST_ACCESS));
}

// From the runs that are blurred across, starting at the highest that it reaches.
INLINE uint8 blurred_row(JOB_SPACE const Job* job, int grid, const float* runs) {
    const int reach = REACH(grid, IN_SHIFT_Y);
    // With no change of format, all components have the first one's scale and no offset.
    const float scale = job->numbers[1] * SUM_SCALE;
    return encoded(bell_sum(job->filters[grid].weights + DOWN_BELL, scale, runs + reach * RUN, RUN, reach));
}

// For a run that is aligned, and whose halo lies wholly within the row or, on one side, wholly outside. With no
// branches and no stores until the end, everything stays in registers and the loads run ahead.
INLINE void blur_aligned(JOB_SPACE const Job* job, int grid, const Rows* rows, int x, int top) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int step = IN_STEP(grid);
    const int halo = HALO(grid);
    const int reach = REACH(grid, IN_SHIFT_Y);
    const bool is_first = x == 0;
    const bool is_last = x + RUN == own->width;
    Rows from_x = *rows;
    from_x.source += (uint)x * SAMPLE_BYTES;

#ifdef RONDO_NVIDIA
    // The compiler saves registers by leaving some loads until they are needed.
    UNROLLED for (int row = 0; row < TILE_HEIGHT + 2 * reach; ++row) {
        fetch_ahead(source_row(own, &from_x, top + row - reach));
    }
#endif

    float runs[(TILE_HEIGHT + 2 * RADIUS) * RUN];
    UNROLLED for (int row = 0; row < TILE_HEIGHT + 2 * reach; ++row) {
        global const Sample* const first = source_row(own, &from_x, top + row - reach);
        float values[RUN + 2 * MOST_HALO];
        float* const run = values + halo;
        vstore8(load_values(first, RUN).lo, 0, run);
        UNROLLED for (int i = 0; i < halo; i += 4) {
            vstore4(load_values(first + (is_first ? RUN : -halo) + i, 4).s0123, 0, values + i);
            vstore4(load_values(first + (is_last ? -halo : RUN) + i, 4).s0123, 0, run + RUN + i);
        }
        UNROLLED for (int i = 0; i < LEAD(grid); ++i) {
            run[-1 - i] = is_first ? run[step - 1 - i % step] : run[-1 - i];
            run[RUN + i] = is_last ? run[RUN - step + i % step] : run[RUN + i];
        }
        vstore8(bell_sum(job->filters[grid].weights, WEIGHT_SCALE, run, step, REACH(grid, IN_SHIFT_X)), row, runs);
    }

    global uchar* place = rows->target + (uint)top * rows->target_pitch + (uint)x * OUT_BYTES;
    UNROLLED for (int row = 0; row < TILE_HEIGHT; ++row, place += rows->target_pitch) {
        const uint8 codes = blurred_row(job, grid, runs + row * RUN);
        store_whole((global OutSample*)place, &codes, 1, RUN);
    }
}

INLINE float8 blur_across(JOB_SPACE const Job* job, int grid, global const Sample* row, int x) {
    const int width = job->grids[grid].width;
    const int step = IN_STEP(grid);
    const int lead = LEAD(grid);
    const int reach = REACH(grid, IN_SHIFT_X);
#if !MOVES_WORDS
    if (x >= lead && x + RUN + lead <= width) {
        float runs[(2 * RADIUS + 1) * RUN];
        UNROLLED for (int i = 0; i <= 2 * reach; ++i) vstore8(load_values(row + x - lead + i * step, RUN).lo, i, runs);
        return bell_sum(job->filters[grid].weights, WEIGHT_SCALE, runs + reach * RUN, RUN, reach);
    }
#endif
    float values[RUN + 2 * MOST_HALO + MOST_LANES];
    UNROLLED for (int i = 0; i < RUN + 2 * lead; i += MOST_LANES) {
        // Past either end of a row, the same component of the pixel at that end stands in.
        const int16 components = as_int16(as_uint16(x + i + LANE_NUMBERS) % step);
        const int16 columns = min(max(x + i - lead + LANE_NUMBERS, components), width - step + components);
        vstore16(sample_values(load_scattered((global const uchar*)row, 0, 0, 1, columns, (int16)(0), MOST_LANES)), 0,
                 values + i);
    }
    return bell_sum(job->filters[grid].weights, WEIGHT_SCALE, values + lead, step, reach);
}

INLINE void blur_anywhere(JOB_SPACE const Job* job, int grid, const Rows* rows, int x, int top) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int reach = REACH(grid, IN_SHIFT_Y);
    const int height = min(TILE_HEIGHT, own->height - top);
    float8 runs[2 * RADIUS + 1] = {(float8)(0.0f)};
    ROLLED for (int row = -2 * reach; row < height; ++row) {
        UNROLLED for (int i = 0; i < 2 * RADIUS; ++i) runs[i] = runs[i + 1];
        runs[2 * RADIUS] = blur_across(job, grid, source_row(own, rows, top + row + reach), x);
        if (row < 0) continue;
        const uint8 codes = blurred_row(job, grid, (const float*)(runs + 2 * (RADIUS - reach)));
        global OutSample* const first =
            (global OutSample*)(rows->target + (uint)(top + row) * rows->target_pitch) + (uint)x;
        store_pixels(first, &codes, 1, RUN, min(RUN, own->width - x));
    }
}

INLINE void blur_run(JOB_SPACE const Job* job, int grid, const Rows* rows, int x, int top) {
#if MOVES_WORDS
    const int beyond = job->grids[grid].width - x - RUN;
    const int access = ACCESS_BYTES(RUN * SAMPLE_BYTES, WIDEST_ACCESS);
    // One branch: after several, a GPU's lanes would not meet again before the long part.
    const int fits =
        ((x >= HALO(grid)) & ((beyond >= HALO(grid)) | (beyond == 0))) | ((x == 0) & (beyond >= HALO(grid)));
    if (kept_in_place(fits & (top + TILE_HEIGHT <= job->grids[grid].height) &
                      is_aligned(rows->source, rows->source_pitch, access) &
                      is_aligned(rows->target, rows->target_pitch, access))) {
        blur_aligned(job, grid, rows, x, top);
        return;
    }
#endif
    blur_anywhere(job, grid, rows, x, top);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top,
                      local float* memory) {
    const int end = grid == 0 && IN_SHIFT_X > 0 ? 1 : SOURCE_COUNT;
    ROLLED for (int plane = grid; plane < end; ++plane) {
#define OF_PLANE(array) \
    (plane == 0 || SOURCE_COUNT == 1 ? array[0] : plane == 1 || SOURCE_COUNT == 2 ? array[1] : array[2])
        const ulong source_pitch = OF_PLANE(frames->source_pitches);
        const ulong target_pitch = OF_PLANE(frames->target_pitches);
        const Rows rows = {
            OF_PLANE(frames->sources) + job->first_target_row * source_pitch, source_pitch * job->target_row_step,
            OF_PLANE(frames->targets) + job->first_target_row * target_pitch, target_pitch * job->target_row_step};
        ROLLED for (int run = 0; run < TILE_WIDTH / RUN; run += LANES) {
            const int x = left + (run + LANE) * RUN;
            if (x < job->grids[grid].width) blur_run(job, grid, &rows, x, top);
        }
    }
}

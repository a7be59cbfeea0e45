// A tile of a chain that is one short blur and nothing else. Components do not mix, so a row is just samples. A
// work-item blurs a run of them across, in every row that the tile reaches, and sums those runs down.

// In samples of a grid: subsampled chroma has fewer within the radius.
#define REACH(grid, shift) (((RADIUS - 1) >> (grid) * (shift)) + 1)
// The samples that a run's filter reaches on each side, and the same in whole pieces of four.
#define LEAD(grid) (REACH(grid, IN_SHIFT_X) * IN_STEP(grid))
#define HALO(grid) ((LEAD(grid) + 3) & -4)
#define MOST_HALO (RADIUS * MOST_CHANNELS)

// Of runs that lie `step` apart around `middle`.
INLINE float8 bell_sum(JOB_SPACE const Filter* filter, float scale, const float* middle, int step, int reach) {
    float8 sum;
    UNROLLED for (int tap = -reach; tap <= reach; ++tap) {
        const float8 weight = (float8)(filter->repeating_weights[tap < 0 ? -tap : tap] * scale);
        const float8 run = vload8(0, middle + tap * step);
        sum = tap == -reach ? weight * run : fma(weight, run, sum);
    }
    return sum;
}

INLINE global const InSample* source_row(JOB_SPACE const Grid* shape, Source source, int y) {
    return (global const InSample*)(source.bytes + (uint)min(max(y, 0), shape->height - 1) * source.pitch);
}

// From the runs that are blurred across, starting at the highest that it reaches.
INLINE float8 blurred_row(JOB_SPACE const Job* job, int grid, const float* runs) {
    const int reach = REACH(grid, IN_SHIFT_Y);
    // With no change of format, all components have one scale and no offset.
    const float scale = job->colour.rows[0][0] * SUM_SCALE;
    return bell_sum(&job->grids[grid].filters[1], scale, runs + reach * RUN, RUN, reach);
}

// For a run that is aligned, and whose halo lies wholly within the row or, on one side, wholly outside. With no
// branches and no stores until the end, everything stays in registers and the loads run ahead.
INLINE void blur_aligned(JOB_SPACE const Job* job, int grid, Source source, Target target, int x, int top) {
    JOB_SPACE const Grid* const shape = &job->grids[grid];
    const int step = IN_STEP(grid);
    const int halo = HALO(grid);
    const int reach = REACH(grid, IN_SHIFT_Y);
    const bool is_first = x == 0;
    const bool is_last = x + RUN == shape->width;
    source.bytes += (uint)x * sizeof(InSample);

#ifdef RONDO_NVIDIA
    // The compiler saves registers by leaving some loads until they are needed.
    UNROLLED for (int row = 0; row < TILE_ROWS + 2 * reach; ++row) {
        asm volatile("prefetch.global.L1 [%0];" : : "l"(source_row(shape, source, top + row - reach)));
    }
#endif

    float runs[(TILE_ROWS + 2 * RADIUS) * RUN];
    UNROLLED for (int row = 0; row < TILE_ROWS + 2 * reach; ++row) {
        global const InSample* const first = source_row(shape, source, top + row - reach);
        float values[RUN + 2 * MOST_HALO];
        float* const run = values + halo;
        load_whole(run, first, RUN);
        UNROLLED for (int i = 0; i < halo; i += 4) {
            load_whole(values + i, first + (is_first ? RUN : -halo) + i, 4);
            load_whole(run + RUN + i, first + (is_last ? -halo : RUN) + i, 4);
        }
        UNROLLED for (int i = 0; i < LEAD(grid); ++i) {
            run[-1 - i] = is_first ? run[step - 1 - i % step] : run[-1 - i];
            run[RUN + i] = is_last ? run[RUN - step + i % step] : run[RUN + i];
        }
        vstore8(bell_sum(&shape->filters[0], WEIGHT_SCALE, run, step, REACH(grid, IN_SHIFT_X)), row, runs);
    }

    global uchar* place = target.bytes + (uint)top * target.pitch + (uint)x * sizeof(OutSample);
    UNROLLED for (int row = 0; row < TILE_ROWS; ++row, place += target.pitch) {
        uint codes[RUN];
        vstore8(encoded(blurred_row(job, grid, runs + row * RUN)), 0, codes);
        store_whole((global OutSample*)place, codes, RUN);
    }
}

INLINE float8 blur_across(JOB_SPACE const Grid* shape, int grid, global const InSample* row, int x) {
    const int step = IN_STEP(grid);
    const int lead = LEAD(grid);
    const int reach = REACH(grid, IN_SHIFT_X);
#if !WORDS
    if (x >= lead && x + RUN + lead <= shape->width) {
        float runs[(2 * RADIUS + 1) * RUN];
        UNROLLED for (int i = 0; i <= 2 * reach; ++i) load_whole(runs + i * RUN, row + x - lead + i * step, RUN);
        return bell_sum(&shape->filters[0], WEIGHT_SCALE, runs + reach * RUN, RUN, reach);
    }
#endif
    float values[RUN + 2 * MOST_HALO];
    UNROLLED for (int i = 0; i < RUN + 2 * lead; ++i) {
        // Past either end of a row, the same component of the pixel at that end stands in.
        const int component = (int)((uint)(x + i) % step);
        values[i] = sample_value(row[(uint)min(max(x + i - lead, component), shape->width - step + component)]);
    }
    return bell_sum(&shape->filters[0], WEIGHT_SCALE, values + lead, step, reach);
}

INLINE void blur_anywhere(JOB_SPACE const Job* job, int grid, Source source, Target target, int x, int top) {
    JOB_SPACE const Grid* const shape = &job->grids[grid];
    const int reach = REACH(grid, IN_SHIFT_Y);
    const int rows = min(TILE_ROWS, shape->height - top);
    float runs[(2 * RADIUS + 1) * RUN] = {0};
    ROLLED for (int row = -2 * reach; row < rows; ++row) {
        UNROLLED for (int i = 0; i < 2 * reach; ++i) vstore8(vload8(i + 1, runs), i, runs);
        vstore8(blur_across(shape, grid, source_row(shape, source, top + row + reach), x), 2 * reach, runs);
        if (row < 0) continue;
        const float8 values = blurred_row(job, grid, runs);
        store_run(target, x, top + row, min(RUN, shape->width - x), &values, 1);
    }
}

INLINE void blur_run(JOB_SPACE const Job* job, int grid, Source source, Target target, int x, int top) {
#if WORDS
    const int beyond = job->grids[grid].width - x - RUN;
    const bool fits = x >= HALO(grid) ? beyond >= HALO(grid) || beyond == 0 : x == 0 && beyond >= HALO(grid);
    const bool is_aligned = moves_whole(source.bytes, source.pitch, RUN * sizeof(InSample)) &&
                            moves_whole(target.bytes, target.pitch, RUN * sizeof(OutSample));
    if (fits && is_aligned && top + TILE_ROWS <= job->grids[grid].height) {
        blur_aligned(job, grid, source, target, x, top);
        return;
    }
#endif
    blur_anywhere(job, grid, source, target, x, top);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory,
                      Context context) {
    const int end = grid == 0 && IN_SHIFT_X > 0 ? 1 : IN_PLANES;
    ROLLED for (int plane = grid; plane < end; ++plane) {
        const Source source = plane == 0 ? frames->sources[0] : plane == 1 ? frames->sources[1] : frames->sources[2];
        const Target target = plane == 0 ? frames->targets[0] : plane == 1 ? frames->targets[1] : frames->targets[2];
        ROLLED for (int run = 0; run < WIDEST_TILE / RUN; run += LANES) {
            const int x = left + (run + LANE) * RUN;
            if (x < job->grids[grid].width) blur_run(job, grid, source, target, x, top);
        }
    }
}

// A tile of a pass that neither scales nor blurs, and keeps its rows' direction. Only chroma is resampled, by a whole
// factor, so a work-item makes a run from a few samples in its registers.
//
// DOWN source samples become UP of the grid, and the filter reaches LEAD more on each side. A Filter has the weights of
// each of the UP samples in turn, and the source sample at which the grid's first starts, less LEAD.

#define SHIFT_ACROSS(grid, layer) ((layer) % 2 * IN_SHIFT_X - (grid) * OUT_SHIFT_X)
#define UP(grid, layer) (SHIFT_ACROSS(grid, layer) > 0 ? 1 << SHIFT_ACROSS(grid, layer) : 1)
#define DOWN(grid, layer) (SHIFT_ACROSS(grid, layer) < 0 ? 1 << -SHIFT_ACROSS(grid, layer) : 1)
#define LEAD(grid, layer) (TAKES_ONE_ACROSS(grid, layer) ? 0 : DOWN(grid, layer) - 1 + (layer) % 2)
#define ROW_TAPS(grid, layer) (TAKES_ONE_DOWN(grid, layer) ? 1 : (grid) * OUT_SHIFT_Y > (layer) % 2 * IN_SHIFT_Y ? 4 : 2)

// A group's lanes take the same pixels in both grids.
#define LENGTH(grid) (GROUP_SIZE > 1 ? RUN_LENGTH >> (grid) * OUT_SHIFT_X : 8)
// The source samples under a run, and those that are read on each side of them where all are aligned.
#define CORE(grid, layer) (LENGTH(grid) * DOWN(grid, layer) / UP(grid, layer))
#define SIDE(grid, layer) (CORE(grid, layer) < 4 ? CORE(grid, layer) : 4)
#define CORE_START(filter, grid, layer, column) \
    ((filter)->first_sample + (int)((uint)(column) / UP(grid, layer)) * DOWN(grid, layer))

// Whether the core lies inside the edges and is aligned, and each side is wholly inside or wholly outside.
INLINE bool reads_whole(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int column) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    const int core = CORE(grid, layer);
    const int start = CORE_START(filter, grid, layer, column);
    const int before = start - filter->across.lowest;
    const int after = filter->across.highest + 1 - start - core;
    const int side = LEAD(grid, layer) > 0 ? SIDE(grid, layer) : 0;
    if (IS_MOSAIC) return before >= side && after >= side && loads_whole(job, frames, grid, layer, start - side, core + 2 * side, 1);
    return (before >= side || before == 0) && (after >= side || after == 0) && core > 1 &&
           loads_whole(job, frames, grid, layer, start, core, WIDEST_ACCESS);
}

// The pieces of a row that a run needs. A core may take two vectors.
#define BEFORE 0
#define FIRST_CORE 1
#define SECOND_CORE 2
#define AFTER 3
#define PIECES 4

INLINE void add_row(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int start, int row,
                    float weight, bool is_whole, float16 (*sums)[MOST_CHANNELS]) {
    JOB_SPACE const Axis* const across = &FILTER_OF(job, grid, layer)->across;
    const int core = CORE(grid, layer);
    const int side = SIDE(grid, layer);
#define ADD_PIECE(piece, first, count, widest)                                                                        \
    add_layer(job, frames, grid, layer,                                                                               \
              is_whole ? (first) + LANE_NUMBERS : min(max((first) + LANE_NUMBERS, across->lowest), across->highest), \
              (int16)(row), count, is_whole ? widest : SCATTERED, (float16)(weight * WEIGHT_SCALE), sums[piece]);
    ADD_PIECE(FIRST_CORE, start, core < MOST_LANES ? core : MOST_LANES, WIDEST_ACCESS)
    if (core > MOST_LANES) ADD_PIECE(SECOND_CORE, start + MOST_LANES, MOST_LANES, WIDEST_ACCESS)
    if (LEAD(grid, layer) == 0) return;
    // A side that is outside reads the core again, and is replaced later.
    ADD_PIECE(BEFORE, is_whole && start == across->lowest ? start : start - side, side, 4)
    ADD_PIECE(AFTER, is_whole && start + core > across->highest ? start : start + core, side, 4)
}

INLINE void resample_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, bool is_whole, Run* run) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    const int core = CORE(grid, layer);
    const int lead = LEAD(grid, layer);
    const int start = CORE_START(filter, grid, layer, run->column);

    float16 sums[PIECES][MOST_CHANNELS] = {NO_SUMS, NO_SUMS, NO_SUMS, NO_SUMS};
    float gap;
    const int top = first_tap(&filter->down, run->row, &gap);
    const int row_taps = ROW_TAPS(grid, layer);
#define ADD_ROW(tap)                                                                                             \
    add_row(job, frames, grid, layer, start,                                                                     \
            SOURCE_ROW(job, filter, min(max(top + tap, filter->down.lowest), filter->down.highest)),             \
            row_taps == 1 ? 1.0f                                                                                 \
                          : shape_weight(&filter->down, TRIANGLE_SHAPE, (float8)(gap), (float8)((float)tap)).s0 * \
                                (2.0f / row_taps),                                                               \
            is_whole, sums);
    if (is_whole && MOVES_WORDS) {  // All the rows' loads are under way at once.
        UNROLLED for (int tap = 0; tap < row_taps; ++tap) ADD_ROW(tap)
    } else {
        ROLLED for (int tap = 0; tap < row_taps; ++tap) ADD_ROW(tap)
    }

    const int up = UP(grid, layer);
    const int down = DOWN(grid, layer);
    const int taps = down + 2 * lead;
    const bool is_first = is_whole && start == filter->across.lowest;
    const bool is_last = is_whole && start + core > filter->across.highest;
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
        float window[PIECES * MOST_LANES];
        float* const middle = window + MOST_LANES;
        vstore16(sums[BEFORE][c], 0, middle - SIDE(grid, layer));
        vstore16(sums[FIRST_CORE][c], 0, middle);
        vstore16(sums[SECOND_CORE][c], 1, middle);
        vstore16(sums[AFTER][c], 0, middle + core);
        UNROLLED for (int i = 0; i < lead; ++i) {
            middle[-1 - i] = is_first ? middle[0] : middle[-1 - i];
            middle[core + i] = is_last ? middle[core - 1] : middle[core + i];
        }
        UNROLLED for (int tap = 0; tap < taps; ++tap) {
            float values[8];
            float weights[8];
            UNROLLED for (int i = 0; i < 8; ++i) {
                values[i] = middle[i % LENGTH(grid) / up * down + tap - lead];
                weights[i] = filter->weights[i % up * taps + tap];
            }
            const float8 value = vload8(0, values);
            const float8 weight = vload8(0, weights);
            channels[c] = taps == 1 ? value : tap == 0 ? weight * value : fma(weight, value, channels[c]);
        }
        channels[c] *= SUM_SCALE;
    }
    take_layer(run, grid, layer, channels);
}

// A line whose lanes each wrote more than one access would fill the memory's sectors by parts. Such runs go through local
// memory, and leave it side by side.
#define RUN_BYTES(plane) (LENGTH(GRID_OF(plane)) * OUT_STEP(plane) * OUT_BYTES)
#define IS_STAGED(plane) \
    (STAGES_STORES && !SHARES_PLANE && RUN_BYTES(plane) % 4 == 0 && RUN_BYTES(plane) > ACCESS_BYTES(RUN_BYTES(plane), WIDEST_ACCESS))
#define LINE_FLOATS (LANES * RUN_LENGTH * (OUT_STEP(0) > 2 ? OUT_STEP(0) : 2) * OUT_BYTES / 4)
#define LOCAL_FLOATS (IS_STAGED(0) || IS_STAGED(1) ? LINES * LINE_FLOATS : 0)

#if defined(RONDO_NVIDIA) && LANES == 32
#define SYNCHRONISE_LINE() asm volatile("bar.warp.sync 0xffffffff;" : : : "memory")
#else
#define SYNCHRONISE_LINE() barrier(CLK_LOCAL_MEM_FENCE)
#endif

// `width` samples of the line's row from `left` exist, if the row does.
INLINE void store_by_line(JOB_SPACE const Job* job, const Frames* frames, const Run* run, int plane, int left, int width,
                          bool has_row, local float* memory) {
    const int bytes = width * OUT_STEP(plane) * OUT_BYTES;
    if (bytes % WIDEST_ACCESS != 0 ||
        !is_aligned(target_pixel(job, frames, plane, left, 0), frames->target_pitches[plane], WIDEST_ACCESS)) {
        store_plane(job, frames, run, plane, LENGTH(GRID_OF(plane)));
        return;
    }
    uint8 codes[LONGEST_STEP];
    uint words[MOST_RUN_WORDS];
    encode_plane(run, plane, codes);
    pack_words(codes, OUT_STEP(plane), LENGTH(GRID_OF(plane)), words);
    local float* const line = memory + LINE * LINE_FLOATS;
    SYNCHRONISE_LINE();
    STORE_WORDS(local, line + LANE * (RUN_BYTES(plane) / 4), words, RUN_BYTES(plane))
    SYNCHRONISE_LINE();
    global uint4* const first = (global uint4*)target_pixel(job, frames, plane, left, run->row);
    UNROLLED for (int i = 0; i < LANES * RUN_BYTES(plane) / WIDEST_ACCESS; i += LANES) {
        if (has_row && (i + LANE) * WIDEST_ACCESS < bytes) first[i + LANE] = ((local const uint4*)line)[i + LANE];
    }
}

// Every work-item goes through every step, since some of them wait for its line.
INLINE void make_grid(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int length = LENGTH(grid);
    const int width = min(TILE_WIDTH >> grid * OUT_SHIFT_X, own->width - left);
    const int height = min(TILE_HEIGHT >> grid * OUT_SHIFT_Y, own->height - top);
    ROLLED for (int line = 0; line < height; line += LINES) {
        ROLLED for (int first = 0; first < (GROUP_SIZE > 1 ? 1 : width); first += length) {
            const int x = first + LANE * length;
            const bool has_row = line + LINE < height;
            Run run;
            start_run(&run, grid, left + x, top + min(line + LINE, height - 1), length,
                      has_row ? min(length, width - x) : 0);
            if (run.count > 0) {
                bool is_whole = true;
#define CHECK_LAYER(layer) \
    if (IS_USED(grid, layer)) is_whole &= reads_whole(job, frames, grid, layer, run.column);
#define READ_WHOLE(layer) \
    if (IS_USED(grid, layer)) resample_layer(job, frames, grid, layer, true, &run);
#define READ_SCATTERED(layer) \
    if (IS_USED(grid, layer)) resample_layer(job, frames, grid, layer, false, &run);
                EACH_LAYER(CHECK_LAYER)
                if (is_whole) {
                    EACH_LAYER(READ_WHOLE)
                } else {
                    EACH_LAYER(READ_SCATTERED)
                }
            }
            compute(job, frames, &run);
#define STORE_OWN_PLANE(plane)                                                                             \
    if (WRITES_PLANE(grid, plane) && IS_STAGED(plane)) {                                                   \
        store_by_line(job, frames, &run, plane, left, width, has_row, memory);                             \
    } else if (WRITES_PLANE(grid, plane)) {                                                                \
        store_plane(job, frames, &run, plane, length);                                                     \
    }
#if SHARES_PLANE
            store_run(job, frames, &run, grid, length);
#else
            EACH_CHANNEL(STORE_OWN_PLANE)
#endif
        }
    }
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory) {
    make_grid(job, frames, 0, left, top, memory);
    if (OUT_SHIFT_X > 0) make_grid(job, frames, 1, left >> OUT_SHIFT_X, top >> OUT_SHIFT_Y, memory);
}

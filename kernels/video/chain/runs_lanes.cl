// The runs method for a group: see runs.cl. A work-item makes a run from a few samples in its registers, in every
// LINES-th row of the tile.
#include "runs.cl"

// A lane takes the same pixels in both grids.
#define LENGTH(grid) (RUN_LENGTH >> (grid) * OUT_SHIFT_X)
// The source samples under a run, and those that are read on each side of them.
#define CORE(grid, layer) (LENGTH(grid) * DOWN(grid, layer) / UP(grid, layer))
#define SIDE(grid, layer) (CORE(grid, layer) < 4 ? CORE(grid, layer) : 4)

// Whether the core lies inside the edges and is aligned, and each side is wholly inside or wholly outside.
INLINE bool reads_whole(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int column) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    const int core = CORE(grid, layer);
    const int start = FIRST_UNDER(filter, grid, layer, column);
    const int before = start - filter->across.lowest;
    const int after = filter->across.highest + 1 - start - core;
    const int side = LEAD(grid, layer) > 0 ? SIDE(grid, layer) : 0;
    return (before >= side || before == 0) && (after >= side || after == 0) &&
           loads_whole(job, frames, grid, layer, start, core, WIDEST_ACCESS);
}

// The pieces of a row that a run needs.
#define BEFORE 0
#define UNDER 1
#define AFTER 2

INLINE void add_row(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int start, int row,
                    float weight, bool is_first, bool is_whole, float16 (*sums)[MOST_CHANNELS]) {
    JOB_SPACE const Axis* const across = &FILTER_OF(job, grid, layer)->across;
    const int core = CORE(grid, layer);
    const int side = SIDE(grid, layer);
#define ADD_PIECE(piece, first, count, widest)                                                                     \
    add_layer(job, frames, grid, layer,                                                                            \
              is_whole ? (int16)(first) : CLAMPED(int16, (first) + LANE_NUMBERS, across->lowest, across->highest), \
              (int16)(row), count, is_whole ? widest : SCATTERED, (float16)(weight), is_first, sums[piece]);
    ADD_PIECE(UNDER, start, core, WIDEST_ACCESS)
    if (LEAD(grid, layer) == 0) return;
    // A side that is outside reads the core again, and is replaced later.
    ADD_PIECE(BEFORE, is_whole && start == across->lowest ? start : start - side, side, 4)
    ADD_PIECE(AFTER, is_whole && start + core > across->highest ? start : start + core, side, 4)
}

INLINE void resample_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int column, int top,
                           const float* weights, bool is_whole, Run* run) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    const int core = CORE(grid, layer);
    const int lead = LEAD(grid, layer);
    const int start = FIRST_UNDER(filter, grid, layer, column);
    float16 sums[3][MOST_CHANNELS] = {NO_SUMS, NO_SUMS, NO_SUMS};
    UNROLLED for (int tap = 0; tap < TAPS_DOWN(grid, layer); ++tap) {
        add_row(job, frames, grid, layer, start, row_of_tap(job, filter, top + tap), weights[tap], tap == 0, is_whole,
                sums);
    }

    const bool is_first = is_whole && start == filter->across.lowest;
    const bool is_last = is_whole && start + core > filter->across.highest;
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
        float window[3 * MOST_LANES];
        float* const middle = window + MOST_LANES;
        vstore4(sums[BEFORE][c].s0123, 0, middle - SIDE(grid, layer));
        vstore8(sums[UNDER][c].lo, 0, middle);
        vstore4(sums[AFTER][c].s0123, 0, middle + core);
        UNROLLED for (int i = 0; i < lead; ++i) {
            middle[-1 - i] = is_first ? middle[0] : middle[-1 - i];
            middle[core + i] = is_last ? middle[core - 1] : middle[core + i];
        }
        channels[c] = (float8)(0.0f);
        UNROLLED for (int tap = 0; tap < TAPS_ACROSS(grid, layer); ++tap) {
            float values[8];
            UNROLLED for (int i = 0; i < 8; ++i) {
                values[i] = middle[i % LENGTH(grid) / UP(grid, layer) * DOWN(grid, layer) + tap - lead];
            }
            const float8 sum = add_tap_across(filter, grid, layer, tap, vload8(0, values), channels[c]);
            // Without a window, even pixels lie at or before their chroma sample and odd ones after it.
            const bool skips = !HAS_WINDOW && grid == 0 && UP(grid, layer) == 2 && lead > 0 && tap != 1;
            channels[c] = skips ? (LANE_NUMBERS.lo % 2 == tap / 2 ? sum : channels[c]) : sum;
        }
    }
    take_layer(run, grid, layer, channels);
}

// Lanes that each wrote more than one access would fill the memory's sectors by parts. Where a line is a warp, such
// runs go through local memory, and leave it side by side.
#define RUN_BYTES(plane) (LENGTH(GRID_OF(plane)) * OUT_STEP(plane) * OUT_BYTES)
#if defined(RONDO_NVIDIA) && LANES == 32 && !SHARES_PLANE && RUN_BYTES(0) >= 32 && RUN_BYTES(0) * TARGET_COUNT > 32
#define STAGES_STORES 1
#define LINE_FLOATS (LANES * RUN_BYTES(0) / 4)
#define LOCAL_FLOATS (LINES * LINE_FLOATS)

// Every lane of the line calls it. `width` samples of its row exist from `left`.
INLINE void store_by_line(JOB_SPACE const Job* job, const Frames* frames, const Run* run, int plane, int left,
                          int width, local float* memory) {
    const int bytes = width * OUT_STEP(plane) * OUT_BYTES;
    global uint4* const first = (global uint4*)target_pixel(job, frames, plane, left, run->row);
    if (bytes % WIDEST_ACCESS != 0 || !is_aligned(first, 0, WIDEST_ACCESS)) {
        store_plane(job, frames, run, plane, RUN_LENGTH);
        return;
    }
    uint8 codes[LONGEST_STEP];
    uint words[MOST_RUN_WORDS];
    encode_plane(run, plane, codes);
    pack_words(codes, OUT_STEP(plane), RUN_LENGTH, words);
    local float* const line = memory + LINE * LINE_FLOATS;
    asm volatile("bar.warp.sync 0xffffffff;" : : : "memory");
    STORE_WORDS(local, line + LANE * (RUN_BYTES(0) / 4), words, RUN_BYTES(0))
    asm volatile("bar.warp.sync 0xffffffff;" : : : "memory");
    UNROLLED for (int i = 0; i < LINE_FLOATS / 4; i += LANES) {
        if ((i + LANE) * WIDEST_ACCESS < bytes) first[i + LANE] = ((local const uint4*)line)[i + LANE];
    }
}
#else
#define STAGES_STORES 0
#define LOCAL_FLOATS 0
#endif

INLINE void make_grid(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top,
                      local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int length = LENGTH(grid);
    const int width = min(LANES * length, own->width - left);
    const int bottom = min(top + (TILE_HEIGHT >> grid * OUT_SHIFT_Y), own->height);
    const int count = min(length, width - LANE * length);
    if (count <= 0 && !STAGES_STORES) return;
    const int column = count > 0 ? left + LANE * length : left;

    // A work-item's rows are an even number apart, so they have the same weights.
    bool is_whole = true;
    int tops[4];
    float weights[4][4];
#define START_LAYER(layer)                                                                                        \
    if (IS_USED(grid, layer)) {                                                                                   \
        is_whole &= reads_whole(job, frames, grid, layer, column);                                                \
        tops[layer] = taps_down(FILTER_OF(job, grid, layer), TAPS_DOWN(grid, layer), top + LINE, weights[layer]); \
    }
    EACH_LAYER(START_LAYER)

    ROLLED for (int row = top + LINE; row < bottom; row += LINES) {
        Run run;
        start_run(&run, grid, column, row, length, count);
#define READ_WHOLE(layer) \
    if (IS_USED(grid, layer)) resample_layer(job, frames, grid, layer, column, tops[layer], weights[layer], true, &run);
#define READ_SCATTERED(layer) \
    if (IS_USED(grid, layer)) \
        resample_layer(job, frames, grid, layer, rare_column, tops[layer], weights[layer], false, &run);
#define STEP_DOWN(layer) \
    if (IS_USED(grid, layer)) tops[layer] += (int)(FILTER_OF(job, grid, layer)->down.step * LINES >> FRACTION_BITS);
        if (is_whole) {
            EACH_LAYER(READ_WHOLE)
        } else {
            const int rare_column = kept_in_place(column);
            EACH_LAYER(READ_SCATTERED)
        }
        EACH_LAYER(STEP_DOWN)
        compute(job, frames, &run);
#if STAGES_STORES
#define STORE_BY_LINE(plane)                                                                                  \
    if (WRITES_PLANE(grid, plane) && grid == 0) store_by_line(job, frames, &run, plane, left, width, memory); \
    if (WRITES_PLANE(grid, plane) && grid == 1) store_plane(job, frames, &run, plane, length);
        EACH_CHANNEL(STORE_BY_LINE)
#else
        store_run(job, frames, &run, grid, length);
#endif
    }
}

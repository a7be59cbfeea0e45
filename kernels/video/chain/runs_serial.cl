// The runs method for a lone work-item, which suits a CPU: see runs.cl. It sums a segment of a row down as vectors,
// into local memory, and sums each run across from there.
#include "runs.cl"

// In pixels; a channel's samples under it, with their lead, take SEGMENT_FLOATS.
#define SEGMENT 512
#define SEGMENT_FLOATS (SEGMENT + 4 * MOST_LANES)
#define LOCAL_FLOATS (2 * MOST_CHANNELS * SEGMENT_FLOATS)
#define SEGMENT_OF(memory, layer, c) ((memory) + ((layer) * MOST_CHANNELS + (c)) * SEGMENT_FLOATS)

UNALIGNED(float2, TwoFloats);
UNALIGNED(float4, FourFloats);
UNALIGNED(float8, EightFloats);
UNALIGNED(float16, SixteenFloats);

INLINE void sum_segment(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int left, int width,
                        int row, local float* memory) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    const int taps = TAPS_DOWN(grid, layer);
    float weights[4];
    int rows[4];
    const int top = taps_down(filter, taps, row, weights);
    UNROLLED for (int tap = 0; tap < taps; ++tap) rows[tap] = row_of_tap(job, filter, top + tap);

    const int lowest = filter->across.lowest;
    const int highest = filter->across.highest;
    const int start = FIRST_UNDER(filter, grid, layer, left) - LEAD(grid, layer);
    const int end = FIRST_UNDER(filter, grid, layer, left + width - 1) + DOWN(grid, layer) + LEAD(grid, layer);
    ROLLED for (int x = start; x < end; x += MOST_LANES) {
        float16 sums[MOST_CHANNELS] = NO_SUMS;
        if (x >= lowest && x + MOST_LANES - 1 <= highest &&
            loads_whole(job, frames, grid, layer, x, MOST_LANES, WIDEST_ACCESS)) {
            UNROLLED for (int tap = 0; tap < taps; ++tap) {
                add_layer(job, frames, grid, layer, x + LANE_NUMBERS, (int16)(rows[tap]), MOST_LANES, WIDEST_ACCESS,
                          (float16)(weights[tap]), tap == 0, sums);
            }
        } else {
            ROLLED for (int tap = 0; tap < taps; ++tap) {
                add_layer(job, frames, grid, layer, CLAMPED(int16, x + LANE_NUMBERS, lowest, highest),
                          (int16)(rows[tap]), MOST_LANES, SCATTERED, (float16)(weights[tap]), false, sums);
            }
        }
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
            if (HAS_COMPONENT(grid, layer, c))
                ((local SixteenFloats*)(SEGMENT_OF(memory, layer, c) + x - start))->lanes = sums[c];
        }
    }
}

// What eight samples of the grid take at one tap, when the first of them takes `first`.
INLINE float8 spread(local const float* first, int up, int down) {
    if (up == 4) return ((local const TwoFloats*)first)->lanes.s00001111;
    if (up == 2) return ((local const FourFloats*)first)->lanes.s00112233;
    if (down == 1) return ((local const EightFloats*)first)->lanes;
    local const SixteenFloats* const pieces = (local const SixteenFloats*)first;
    return down == 2 ? pieces[0].lanes.even : (float8)(pieces[0].lanes.s048c, pieces[1].lanes.s048c);
}

// The run that is `x` samples into the segment.
INLINE void sum_across(JOB_SPACE const Filter* filter, int grid, int layer, local const float* memory, int x,
                       Run* run) {
    const int up = UP(grid, layer);
    const int down = DOWN(grid, layer);
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
        local const float* const first = SEGMENT_OF(memory, layer, c) + (uint)x / up * down;
        channels[c] = (float8)(0.0f);
        UNROLLED for (int tap = 0; tap < TAPS_ACROSS(grid, layer); ++tap) {
            channels[c] = add_tap_across(filter, grid, layer, tap, spread(first + tap, up, down), channels[c]);
        }
    }
    take_layer(run, grid, layer, channels);
}

// A CPU looks only so far ahead, and the steps on a run wait for one another. So a pass with many steps takes each of
// them over several runs before the next.
#define RUNS_AT_ONCE (STEP_COUNT > 3 ? 16 : 1)

// From `x` samples into a segment of `width`, which starts at `left`.
INLINE void make_runs(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int row, int x, int width,
                      local const float* memory) {
    NUMBERS const numbers = job->numbers;
    const int count = RUNS_AT_ONCE == 1 ? 1 : min(RUNS_AT_ONCE, (width - x + 7) >> 3);
    Run runs[RUNS_AT_ONCE];
#define ON_EACH_RUN(statement)                                                     \
    ROLLED for (int i = 0; i < count; ++i) {                                       \
        Run* const run = runs + i;                                                 \
        place_run(run, grid, left + x + 8 * i, row, 8, min(8, width - x - 8 * i)); \
        statement;                                                                 \
    }
#define SUM_ACROSS(layer) \
    if (IS_USED(grid, layer)) sum_across(FILTER_OF(job, grid, layer), grid, layer, memory, x + 8 * i, run);
    ON_EACH_RUN(clear_run(run); EACH_LAYER(SUM_ACROSS))
    EACH_STEP(ON_EACH_RUN)
    ON_EACH_RUN(store_run(job, frames, run, grid, 8))
}

INLINE void make_grid(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top,
                      local float* memory) {
    const int right = min(left + (TILE_WIDTH >> grid * OUT_SHIFT_X), job->grids[grid].width);
    const int bottom = min(top + (TILE_HEIGHT >> grid * OUT_SHIFT_Y), job->grids[grid].height);
    const int segment = SEGMENT >> grid * OUT_SHIFT_X;
    ROLLED for (int row = top; row < bottom; ++row) {
        ROLLED for (int first = left; first < right; first += segment) {
            const int width = min(segment, right - first);
#define SUM_SEGMENT(layer) \
    if (IS_USED(grid, layer)) sum_segment(job, frames, grid, layer, first, width, row, memory);
            EACH_LAYER(SUM_SEGMENT)
            ROLLED for (int x = 0; x < width; x += 8 * RUNS_AT_ONCE)
                make_runs(job, frames, grid, first, row, x, width, memory);
        }
    }
}

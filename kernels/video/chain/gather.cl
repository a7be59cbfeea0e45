// A tile of a pass that takes at most two taps each way, with edges repeated. A work-item reads just the samples of its
// own run, so a picture that shrinks is mostly not read at all. The sums are those of the filter method.
//
// Tiles lie along the output's axes. A transposed one is tall, so that the lanes of a line read few rows of the source.

#define LOCAL_FLOATS 0

// The two samples that each lane takes along an axis, and the weight of the second. The run lies along it, or across.
INLINE void two_taps(JOB_SPACE const Axis* axis, int sample, bool is_along, int16* taps, float16* weight) {
    int firsts[MOST_LANES];
    float gaps[MOST_LANES];
    UNROLLED for (int i = 0; i < MOST_LANES; ++i) {
        firsts[i] = first_tap(axis, sample + (is_along ? i % RUN_LENGTH : 0), gaps + i);
    }
    UNROLLED for (int tap = 0; tap < 2; ++tap) {
        taps[tap] = CLAMPED(int16, vload16(0, firsts) + tap, axis->lowest, axis->highest);
    }
    *weight = 1.0f - vload16(0, gaps);
}

INLINE void gather_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, Run* run) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    int16 columns[2];
    int16 rows[2];
    float16 right;
    float16 lower;
    two_taps(&filter->across, TRANSPOSES ? run->row : run->column, !TRANSPOSES, columns, &right);
    two_taps(&filter->down, TRANSPOSES ? run->column : run->row, TRANSPOSES, rows, &lower);

    const bool is_one_across = TAKES_ONE_ACROSS(grid, layer);
    const bool is_one_down = TAKES_ONE_DOWN(grid, layer);
    float16 sums[2][MOST_CHANNELS] = {NO_SUMS, NO_SUMS};
#define ADD_TAP(x, y, weight)                                                                                \
    add_layer(job, frames, grid, layer, columns[x], SOURCE_ROW(job, filter, rows[y]), RUN_LENGTH, SCATTERED, \
              (weight) * WEIGHT_SCALE, y == 0, sums[x]);
    ADD_TAP(0, 0, is_one_down ? (float16)(1.0f) : 1.0f - lower)
    if (!is_one_down) ADD_TAP(0, 1, lower)
    if (!is_one_across) ADD_TAP(1, 0, is_one_down ? (float16)(1.0f) : 1.0f - lower)
    if (!is_one_across && !is_one_down) ADD_TAP(1, 1, lower)

    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        const float8 left = sums[0][c].lo;
        channels[c] = (is_one_across ? left : fma(right.lo, sums[1][c].lo, (1.0f - right.lo) * left)) * SUM_SCALE;
    }
    take_layer(run, grid, layer, channels);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top,
                      local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int items_across = TILE_WIDTH / RUN_LENGTH;
    const int column = left + (int)((uint)ITEM % items_across) * RUN_LENGTH;
    const int row = top + (int)((uint)ITEM / items_across);
    const int count = min(RUN_LENGTH, (TRANSPOSES ? own->height : own->width) - column);
    if (count <= 0 || row >= (TRANSPOSES ? own->width : own->height)) return;

    Run run;
    start_run(&run, grid, column, row, RUN_LENGTH, count);
#define GATHER_LAYER(layer) \
    if (IS_USED(grid, layer)) gather_layer(job, frames, grid, layer, &run);
    EACH_LAYER(GATHER_LAYER)
    compute(job, frames, &run);
    store_run(job, frames, &run, grid, RUN_LENGTH);
}

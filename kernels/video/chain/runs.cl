// What runs_lanes.cl and runs_serial.cl share. Both make a tile of a pass that neither scales nor blurs, and keeps its
// rows' direction. Only chroma is resampled, by a whole factor: down, and then across.
//
// Across, DOWN source samples become UP of the grid, and the filter reaches LEAD more on each side. A Filter has the
// weights of each of the UP samples in turn, and the source sample under the grid's first.

#define SHIFT_ACROSS(grid, layer) ((layer) % 2 * IN_SHIFT_X - (grid) * OUT_SHIFT_X)
#define UP(grid, layer) (SHIFT_ACROSS(grid, layer) > 0 ? 1 << SHIFT_ACROSS(grid, layer) : 1)
#define DOWN(grid, layer) (SHIFT_ACROSS(grid, layer) < 0 ? 1 << -SHIFT_ACROSS(grid, layer) : 1)
#define LEAD(grid, layer) (TAKES_ONE_ACROSS(grid, layer) ? 0 : DOWN(grid, layer) - 1 + (layer) % 2)
#define TAPS_ACROSS(grid, layer) (DOWN(grid, layer) + 2 * LEAD(grid, layer))
#define TAPS_DOWN(grid, layer) \
    (TAKES_ONE_DOWN(grid, layer) ? 1 : (grid) * OUT_SHIFT_Y > (layer) % 2 * IN_SHIFT_Y ? 4 : 2)

#define FIRST_UNDER(filter, grid, layer, column) \
    ((filter)->first_sample + (int)((uint)(column) / UP(grid, layer)) * DOWN(grid, layer))

// Gives the first source sample down for a row of the grid, which may be outside, and sets the weights.
INLINE int taps_down(JOB_SPACE const Filter* filter, int taps, int row, float* weights) {
    float gap;
    const int top = first_tap_at(&filter->down, row, &gap);
    UNROLLED for (int tap = 0; tap < taps; ++tap) {
        const float height = shape_weight(&filter->down, TRIANGLE_SHAPE, (float8)(gap), (float8)((float)tap)).s0;
        weights[tap] = taps == 1 ? WEIGHT_SCALE : height * (2.0f / taps * WEIGHT_SCALE);
    }
    return top;
}

INLINE int row_of_tap(JOB_SPACE const Job* job, JOB_SPACE const Filter* filter, int sample) {
    return SOURCE_ROW(job, filter, min(max(sample, filter->down.lowest), filter->down.highest));
}

// `values` has, for each of eight samples, the source sample that its tap `tap` takes.
INLINE float8 add_tap_across(JOB_SPACE const Filter* filter, int grid, int layer, int tap, float8 values, float8 sum) {
    const int taps = TAPS_ACROSS(grid, layer);
    float weights[8];
    UNROLLED for (int i = 0; i < 8; ++i) weights[i] = filter->weights[i % UP(grid, layer) * taps + tap];
    return taps == 1 ? values : tap == 0 ? vload8(0, weights) * values : fma(vload8(0, weights), values, sum);
}

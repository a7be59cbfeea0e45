// The stages that work pixel by pixel, from a run of resampled channels to the output's memory.

// `terms` has bit `4 * row + column` for each coefficient that can be other than zero.
#define APPLY_AFFINE(channels, affine, terms)                                                       \
    {                                                                                               \
        float8 sums[MOST_CHANNELS];                                                                 \
        UNROLLED for (int row = 0; row < MOST_CHANNELS; ++row) {                                    \
            sums[row] = (float8)((affine).rows[row][MOST_CHANNELS]);                                \
            UNROLLED for (int column = 0; column < MOST_CHANNELS; ++column) {                       \
                if (((terms) >> (MOST_CHANNELS * row + column) & 1) == 0) continue;                 \
                sums[row] = fma((float8)((affine).rows[row][column]), channels[column], sums[row]); \
            }                                                                                       \
        }                                                                                           \
        UNROLLED for (int row = 0; row < MOST_CHANNELS; ++row) channels[row] = sums[row];           \
    }

// Calls an operator on the pixels that exist, since it may index a table by what it is given.
#define APPLY_MAP(index, terms)                                                                                    \
    {                                                                                                              \
        global const MapStep* const step = (global const MapStep*)((global const Job*)frames->tables + 1) + index; \
        float lanes[MOST_CHANNELS][RUN];                                                                           \
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) vstore8(channels[c], 0, lanes[c]);                        \
        UNROLLED for (int i = 0; i < RUN; ++i) {                                                                   \
            if (i >= count) continue;                                                                              \
            const float4 pixel = map_##index((float4)(lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i]),         \
                                             position_in(step, grid, column + i, row),                             \
                                             (float2)(step->frame_size[0], step->frame_size[1]), context);         \
            lanes[0][i] = pixel.x;                                                                                 \
            lanes[1][i] = pixel.y;                                                                                 \
            lanes[2][i] = pixel.z;                                                                                 \
            lanes[3][i] = pixel.w;                                                                                 \
        }                                                                                                          \
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) channels[c] = vload8(0, lanes[c]);                        \
        APPLY_AFFINE(channels, step->colour, terms)                                                                \
    }

INLINE float2 position_in(global const MapStep* step, int grid, int column, int row) {
    global const float* const x = step->position[grid][0];
    global const float* const y = step->position[grid][1];
    return (float2)(fma(x[0], (float)column, fma(x[1], (float)row, x[2])),
                    fma(y[0], (float)column, fma(y[1], (float)row, y[2])));
}

INLINE void fill_bars(JOB_SPACE const Job* job, int grid, int x, int y, float8* channels) {
    JOB_SPACE const Grid* const shape = &job->grids[grid];
    const int8 along = (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    const int8 xs = TRANSPOSES ? (int8)(x) : x + along;
    const int8 ys = TRANSPOSES ? y + along : (int8)(y);
    const int8 inside = (xs >= shape->left) & (xs < shape->right) & (ys >= shape->top) & (ys < shape->bottom);
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) channels[c] = inside ? channels[c] : (float8)(job->fill[c]);
}

// The run has `count` pixels from (x, y), along a row of the output.
INLINE void finish_run(JOB_SPACE const Job* job, const Frames* frames, int grid, int x, int y, int count,
                       float8* channels, Context context) {
    const int column = TRANSPOSES ? y : x;
    const int row = TRANSPOSES ? x : y;
    APPLY_AFFINE(channels, job->colour, COLOUR_TERMS)
    if (HAS_BARS) fill_bars(job, grid, x, y, channels);
    if (CLIPS) {
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
            channels[c] = fmin(fmax(channels[c], job->lowest[c]), job->highest[c]);
        }
    }
    EACH_MAP(APPLY_MAP)
#define STORE_PLANE(plane)                                                                        \
    if (plane < OUT_PLANES && GRID_OF(plane) == grid) {                                           \
        store_run(frames->targets[plane], column, row, count, channels + plane, OUT_STEP(plane)); \
    }
    EACH_PLANE(STORE_PLANE)
}

// The steps that compute on pixels. The emitter's EACH_STEP calls these, and the functions of kernels/video/stages/.

// Up to eight neighbouring samples of a row of the output, a lane each. The lanes past `count` hold anything.
typedef struct {
    float8 x[MOST_CHANNELS];       // R, G, B, A or Y, U, V, A.
    float8 second[MOST_CHANNELS];  // The same of the second source.
#if METHOD == SAMPLE_METHOD
    float8 coverage;  // The share of the filter that found the picture.
    int8 is_bar;
#endif
    int grid;
    int column;
    int row;
    int length;  // A constant, which `count` is at most.
    int count;
} Run;

INLINE void clear_run(Run* run) {
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) run->x[c] = run->second[c] = (float8)(0.0f);
}

INLINE void place_run(Run* run, int grid, int column, int row, int length, int count) {
    run->grid = grid;
    run->column = column;
    run->row = row;
    run->length = length;
    run->count = count;
}

INLINE void start_run(Run* run, int grid, int column, int row, int length, int count) {
    clear_run(run);
    place_run(run, grid, column, row, length, count);
}

// Each row of `numbers` has its offset, then the coefficients that `terms` has a bit for: `4 * row + column`. They
// are multiplied by `scale`.
INLINE void apply_affine(float8* x, NUMBERS numbers, int terms, float scale) {
    float8 sums[MOST_CHANNELS];
    UNROLLED for (int row = 0; row < MOST_CHANNELS; ++row) {
        sums[row] = (float8)(numbers[row + BITS_BELOW(terms, 4 * row)]);
        UNROLLED for (int column = 0; column < MOST_CHANNELS; ++column) {
            const int term = 4 * row + column;
            if ((terms >> term & 1) == 0) continue;
            const float coefficient = numbers[row + 1 + BITS_BELOW(terms, term)];
            sums[row] = fma((float8)(scale == 1.0f ? coefficient : coefficient * scale), x[column], sums[row]);
        }
    }
    UNROLLED for (int row = 0; row < MOST_CHANNELS; ++row) x[row] = sums[row];
}

// `numbers` has the colour, then for each grid the left, top, right and bottom of the samples that are kept.
INLINE void fill_outside(Run* run, NUMBERS numbers) {
    NUMBERS const kept = numbers + MOST_CHANNELS + 4 * run->grid;
    const float8 columns = (float)run->column + (float8)(0, 1, 2, 3, 4, 5, 6, 7);
    const float right = (float)run->row >= kept[1] && (float)run->row < kept[3] ? kept[2] : 0.0f;
    const int8 is_inside = (columns >= kept[0]) & (columns < right);
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) run->x[c] = is_inside ? run->x[c] : (float8)(numbers[c]);
}

#if METHOD == SAMPLE_METHOD
// `numbers` has the fill, and then the colour of the bars.
INLINE void cover(Run* run, NUMBERS numbers, bool weighs) {
    if (!any_lane(run->coverage != 1.0f, RUN_LENGTH)) return;
    float8 fill[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        fill[c] = run->is_bar ? (float8)(numbers[MOST_CHANNELS + c]) : (float8)(numbers[c]);
    }
    float8 share = run->coverage;
    if (weighs) {
        const float8 alpha = fma(share, run->x[ALPHA] - fill[ALPHA], fill[ALPHA]);
        share = alpha > 0x1p-20f ? share * run->x[ALPHA] * reciprocal(alpha) : share;
    }
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        const float8 blend = fma(c == ALPHA ? run->coverage : share, run->x[c] - fill[c], fill[c]);
        run->x[c] = run->coverage == 1.0f ? run->x[c] : run->coverage == 0.0f ? fill[c] : blend;
    }
}
#endif

#define POSITION_NUMBERS 14

// `numbers` has the picture's width and height, then for each grid an affine map from a column and a row to the
// picture's x, and one to its y.
INLINE float2 position_at(NUMBERS numbers, int grid, int column, int row) {
    NUMBERS const map = numbers + 2 + 6 * grid;
    return (float2)(fma(map[0], (float)column, fma(map[1], (float)row, map[2])),
                    fma(map[3], (float)column, fma(map[4], (float)row, map[5])));
}

// Calls a user's operator on the pixels that exist, since it may index a table by what it is given.
#define APPLY_OPERATOR(function, run, numbers, context)                                                 \
    {                                                                                                   \
        float lanes[MOST_CHANNELS][8];                                                                  \
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) vstore8(run->x[c], 0, lanes[c]);               \
        UNROLLED for (int i = 0; i < 8; ++i) {                                                          \
            if (i >= run->length || i >= run->count) continue;                                          \
            const float4 pixel = function((float4)(lanes[0][i], lanes[1][i], lanes[2][i], lanes[3][i]), \
                                          position_at(numbers, run->grid, run->column + i, run->row),   \
                                          (float2)((numbers)[0], (numbers)[1]), context);               \
            lanes[0][i] = pixel.x;                                                                      \
            lanes[1][i] = pixel.y;                                                                      \
            lanes[2][i] = pixel.z;                                                                      \
            lanes[3][i] = pixel.w;                                                                      \
        }                                                                                               \
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) run->x[c] = vload8(0, lanes[c]);               \
    }

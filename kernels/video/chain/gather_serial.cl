// The gather method for a lone work-item, which suits a CPU: see gather.cl, whose sums these are. The taps across are
// worked out once for a tile, and a lane reads both of its neighbours at once. The output is not transposed, and no
// layer is weighed.

#define LOCAL_FLOATS 0
#define TILE_RUNS (TILE_WIDTH / 8)

// Of one layer, for one run of each row.
typedef struct {
    int8 columns[2];
    float8 right;
    bool are_neighbours;
} Taps;

// Of one layer, for one row.
typedef struct {
    int rows[2];
    float lower;
} RowTaps;

static void list_taps(JOB_SPACE const Axis* across, int left, int count, Taps* taps) {
    ROLLED for (int run = 0; 8 * run < count; ++run) {
        int firsts[8];
        float gaps[8];
        ROLLED for (int i = 0; i < 8; ++i) firsts[i] = first_tap(across, left + 8 * run + i, gaps + i);
        UNROLLED for (int tap = 0; tap < 2; ++tap) {
            taps[run].columns[tap] = CLAMPED(int8, vload8(0, firsts) + tap, across->lowest, across->highest);
        }
        taps[run].right = 1.0f - vload8(0, gaps);
        taps[run].are_neighbours = !any_lane(taps[run].columns[0] == taps[run].columns[1], 8);
    }
}

INLINE void find_rows(JOB_SPACE const Job* job, JOB_SPACE const Filter* filter, int row, RowTaps* taps) {
    float gap;
    const int first = first_tap(&filter->down, row, &gap);
    UNROLLED for (int tap = 0; tap < 2; ++tap) {
        taps->rows[tap] = SOURCE_ROW(job, filter, min(max(first + tap, filter->down.lowest), filter->down.highest));
    }
    taps->lower = 1.0f - gap;
}

INLINE void gather_layer(const Frames* frames, int grid, int layer, const Taps* taps, const RowTaps* down, Run* run) {
    uint8 bits[MOST_CHANNELS][4];
#define LOAD_SQUARES(c, side, has_two, into)                                                                \
    load_squares(frames->sources[IN_PLANE(c)], frames->source_pitches[IN_PLANE(c)],                         \
                 frames->source_pitches[IN_PLANE(c)] * (uint)(down->rows[1] - down->rows[0]), IN_OFFSET(c), \
                 IN_STEP(c), taps->columns[side], (int8)(down->rows[0]), 8, has_two, into);
#define LOAD_TOGETHER(c) \
    if (c < IN_COMPONENTS && HAS_COMPONENT(grid, layer, c)) LOAD_SQUARES(c, 0, true, bits[c])
#define LOAD_APART(c)                                         \
    if (c < IN_COMPONENTS && HAS_COMPONENT(grid, layer, c)) { \
        uint8 right[4];                                       \
        LOAD_SQUARES(c, 0, false, bits[c])                    \
        LOAD_SQUARES(c, 1, false, right)                      \
        bits[c][1] = right[1];                                \
        bits[c][3] = right[3];                                \
    }
    if (taps->are_neighbours) {
        EACH_CHANNEL(LOAD_TOGETHER)
    } else {
        EACH_CHANNEL(LOAD_APART)
    }

    const float8 lower = (float8)(down->lower * WEIGHT_SCALE);
    const float upper = (1.0f - down->lower) * WEIGHT_SCALE;
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
#define CORNER(i) sample_values((uint16)(bits[c][i], bits[c][i])).lo
        const float8 left = fma(lower, CORNER(2), upper * CORNER(0));
        channels[c] =
            fma(taps->right, fma(lower, CORNER(3), upper * CORNER(1)), (1.0f - taps->right) * left) * SUM_SCALE;
    }
    take_layer(run, grid, layer, channels);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top,
                      local float* memory) {
    const int width = min(TILE_WIDTH, job->grids[grid].width - left);
    Taps taps[2][TILE_RUNS];
#define LIST_TAPS(layer) \
    if (IS_USED(grid, layer)) list_taps(&FILTER_OF(job, grid, layer)->across, left, width, taps[layer]);
    EACH_LAYER(LIST_TAPS)

    ROLLED for (int row = top; row < min(top + TILE_HEIGHT, job->grids[grid].height); ++row) {
        RowTaps down[2];
#define FIND_ROWS(layer) \
    if (IS_USED(grid, layer)) find_rows(job, FILTER_OF(job, grid, layer), row, down + layer);
        EACH_LAYER(FIND_ROWS)
        ROLLED for (int i = 0; 8 * i < width; ++i) {
            Run run;
            start_run(&run, grid, left + 8 * i, row, 8, min(8, width - 8 * i));
#define GATHER_LAYER(layer) \
    if (IS_USED(grid, layer)) gather_layer(frames, grid, layer, taps[layer] + i, down + layer, &run);
            EACH_LAYER(GATHER_LAYER)
            compute(job, frames, &run);
            store_run(job, frames, &run, grid, 8);
        }
    }
}

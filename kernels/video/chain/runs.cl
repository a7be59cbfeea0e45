// A tile of a chain that neither resizes nor blurs, and keeps its rows' direction. Only chroma is resampled, by a whole
// factor, so a work-item makes a run from a few samples in its registers.

// A run and what its filter reaches on both sides, at the largest factor.
#define MOST_WINDOW_SAMPLES (4 * (RUN + 2) * MOST_CHANNELS)

// `down` source pixels become `up` pixels of the grid, and the filter reaches `lead` more on each side.
typedef struct {
    int up;
    int down;
    int lead;
    int row_taps;
} Factor;

// Not INLINE: Oclgrind cannot run what forced inlining makes of a returned struct.
static inline Factor factor_of(int grid, int plane) {
    const int from_x = FILTER_OF(plane) * IN_SHIFT_X;
    const int from_y = FILTER_OF(plane) * IN_SHIFT_Y;
    const int to_x = grid * OUT_SHIFT_X;
    const int to_y = grid * OUT_SHIFT_Y;
    Factor factor;
    factor.up = from_x > to_x ? 1 << (from_x - to_x) : 1;
    factor.down = to_x > from_x ? 1 << (to_x - from_x) : 1;
    factor.lead = NEAREST_CHROMA ? 0 : from_x == 0 ? factor.down - 1 : factor.down;
    factor.row_taps = NEAREST_CHROMA || from_y + to_y == 0 ? 1 : to_y > from_y ? 4 : 2;
    return factor;
}

// Adds the pixels of the source's row `y` from `first - lead` to the window.
INLINE void add_row(JOB_SPACE const Filter* filter, Source source, int grid, int plane, int first, int y, float weight,
                    bool whole, float* window) {
    const Factor factor = factor_of(grid, plane);
    const int step = IN_STEP(plane);
    const int core = RUN * factor.down / factor.up;
    global const InSample* const row =
        (global const InSample*)(source.bytes + (uint)y * source.pitch) + (uint)(filter->first_pixel * step);

    float values[MOST_WINDOW_SAMPLES];
    float* const middle = values + factor.lead * step;
    if (whole) {
        load_whole(middle, row + (uint)(first * step), core * step);
    } else {
        load_clamped(middle, row, filter->kept_pixels, first, core, step);
    }
    load_clamped(values, row, filter->kept_pixels, first - factor.lead, factor.lead, step);
    load_clamped(middle + core * step, row, filter->kept_pixels, first + core, factor.lead, step);
    UNROLLED for (int i = 0; i < (core + 2 * factor.lead) * step; ++i) {
        window[i] = fma(weight * WEIGHT_SCALE, values[i], window[i]);
    }
}

// Resamples the window down to row `y` of the grid.
INLINE void blend_rows(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, int first, int y,
                       bool whole, float* window) {
    JOB_SPACE const Filter* const filter = &job->grids[grid].filters[FILTER_OF(plane)];
    const Source source = frames->sources[plane];
    const int row_taps = factor_of(grid, plane).row_taps;
    const int top = first_tap_of(frames, &filter->down, y);
    global const float4* const weights = weights_of(frames, &filter->down, y);
    if (row_taps == 1) {
        add_row(filter, source, grid, plane, first, top, 1.0f, whole, window);
    } else if (row_taps == 2 && WORDS && whole) {  // Both rows' loads are under way at once.
        const float4 two = *weights;
        add_row(filter, source, grid, plane, first, top, two.x, whole, window);
        add_row(filter, source, grid, plane, first, top + (filter->down.taps > 1 ? 1 : 0), two.y, whole, window);
    } else {
        ROLLED for (int tap = 0; tap < filter->down.taps; ++tap) {
            add_row(filter, source, grid, plane, first, top + tap, ((global const float*)weights)[tap], whole, window);
        }
    }
}

INLINE void read_plane(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, int x, int y,
                         float8* channels) {
    JOB_SPACE const Filter* const filter = &job->grids[grid].filters[FILTER_OF(plane)];
    const Factor factor = factor_of(grid, plane);
    const Source source = frames->sources[plane];
    const int step = IN_STEP(plane);
    const int core = RUN * factor.down / factor.up;
    const int first = (int)((uint)x / RUN) * core;

    float window[MOST_WINDOW_SAMPLES];
    UNROLLED for (int i = 0; i < (core + 2 * factor.lead) * step; ++i) window[i] = 0.0f;
    global const InSample* const start = (global const InSample*)source.bytes + filter->first_pixel * step;
    if (first + core <= filter->kept_pixels && moves_whole(start, source.pitch, core * step * (int)sizeof(InSample))) {
        blend_rows(job, frames, grid, plane, first, y, true, window);
    } else {
        blend_rows(job, frames, grid, plane, first, y, false, window);
    }

    const int taps = factor.down + 2 * factor.lead;
    float8 weights[10];
    UNROLLED for (int tap = 0; tap < taps; ++tap) {
        float lanes[RUN];
        UNROLLED for (int i = 0; i < RUN; ++i) lanes[i] = filter->repeating_weights[i % factor.up * taps + tap];
        weights[tap] = vload8(0, lanes);
    }
    UNROLLED for (int s = 0; s < step; ++s) {
        float8 sum;
        UNROLLED for (int tap = 0; tap < taps; ++tap) {
            float lanes[RUN];
            UNROLLED for (int i = 0; i < RUN; ++i) lanes[i] = window[(i / factor.up * factor.down + tap) * step + s];
            const float8 values = vload8(0, lanes);
            sum = taps == 1 ? values : tap == 0 ? weights[0] * values : fma(weights[tap], values, sum);
        }
        channels[plane + s] = sum * SUM_SCALE;
    }
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory,
                      Context context) {
    JOB_SPACE const Grid* const shape = &job->grids[grid];
    ROLLED for (int line = 0; line < TILE_ROWS; line += LINES) {
        ROLLED for (int run = 0; run < WIDEST_TILE / RUN; run += LANES) {
            const int x = left + (run + LANE) * RUN;
            const int y = top + line + LINE;
            if (x >= shape->width || y >= shape->height) break;

            float8 channels[MOST_CHANNELS];
            UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) channels[c] = (float8)(0.0f);
#define READ_PLANE(plane) \
    if (NEEDS_PLANE(grid, plane)) read_plane(job, frames, grid, plane, x, y, channels);
            EACH_PLANE(READ_PLANE)
            finish_run(job, frames, grid, x, y, min(RUN, shape->width - x), channels, context);
        }
    }
}

// Resamples a tile by at most two taps each way. A work-item reads just the samples of its own pixel, so a picture that
// shrinks is mostly not read at all.

// Floats skip a second tap of no weight, since an infinity times 0 is NaN.
#define SUM_OF_TWO(weights, first, second) \
    (FLOAT_INPUT && (weights).y == 0.0f ? (first) : fma((weights).y, second, (weights).x * (first)))

INLINE void gather_pixel(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile, int column,
                         int row) {
    JOB_SPACE const Filter* const filter = &job->grids[grid].filters[FILTER_OF(plane)];
    const Source source = frames->sources[plane];
    const int step = IN_STEP(plane);
    const int x = tile.left + column;
    const int y = tile.top + row;
    const float2 across = *(global const float2*)weights_of(frames, &filter->across, x);
    const float2 down = *(global const float2*)weights_of(frames, &filter->down, y) * WEIGHT_SCALE;
    global const uchar* const corner = source.bytes + (uint)first_tap_of(frames, &filter->down, y) * source.pitch;

    global const InSample* const upper =
        (global const InSample*)corner + (uint)(first_tap_of(frames, &filter->across, x) * step);
    global const InSample* const lower = upper + (filter->down.taps > 1 ? source.pitch / sizeof(InSample) : 0);
    const uint beside = filter->across.taps > 1 ? step : 0;
    UNROLLED for (int s = 0; s < step; ++s) {
        if (!NEEDS_CHANNEL(grid, plane + s)) continue;
        const float left = SUM_OF_TWO(down, sample_value(upper[s]), sample_value(lower[s]));
        const float right = SUM_OF_TWO(down, sample_value((upper + beside)[s]), sample_value((lower + beside)[s]));
        const int place = first_column_of(grid, plane + s) + column;
        tile.filtered[AT(place, row, FILTERED_COLUMNS)] = SUM_OF_TWO(across, left, right) * SUM_SCALE;
    }
}

INLINE void resample_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, Tile tile) {
    ROLLED for (int line = 0; line < TILE_ROWS; line += LINES) {
        const int row = line + LINE;
        if (row >= tile.height) break;
        ROLLED for (int column = LANE; column < tile.width; column += LANES) {
#define GATHER_PLANE(plane) \
    if (NEEDS_PLANE(grid, plane)) gather_pixel(job, frames, grid, plane, tile, column, row);
            EACH_PLANE(GATHER_PLANE)
        }
    }
    SYNCHRONISE();
}

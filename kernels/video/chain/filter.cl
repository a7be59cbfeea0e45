// What filter_lanes.cl and filter_serial.cl share. Both resample a band of a tile by filters of any length: each layer
// down into local memory, and then across. This order of sums gives the same bytes, whatever the size of a tile:
//
// 1. A band has eight lines. Each is a row, or one of the 2^part_shift parts into which a row's taps down are cut: the
//    parts of row r are the lines r, r + rows, ...
// 2. Down and across alike, taps are summed in order within a block, and the blocks' sums are added in order.
// 3. The parts are folded together, and the result is scaled by the reciprocals of the weights' sums.

#define BAND_LINES 8
#define PART_SHIFT(job, grid) (LONG_FILTERS ? (job)->grids[grid].part_shift : 0)
#define BAND_ROWS(job, grid) (BAND_LINES >> PART_SHIFT(job, grid))

// The channels of all a grid's layers, and the place of one among them and among its own layer's.
#define GRID_CHANNELS(grid) ((int)(LAYER_COMPONENTS >> 16 * (grid)) & 0xFFFF)
#define GRID_SLOT(grid, layer, c) BITS_BELOW(GRID_CHANNELS(grid), 4 * (layer) + (c))
#define LAYER_SLOT(grid, layer, c) BITS_BELOW(COMPONENTS(grid, layer), c)
// The results of a band have FILTERED_COLUMNS, which the grid's channels share.
#define SLOT_COLUMNS(grid) (FILTERED_COLUMNS / max(bit_count(GRID_CHANNELS(grid)), 1) / 8 * 8)

INLINE int part_length(JOB_SPACE const Job* job, int grid, JOB_SPACE const Axis* down) {
    return ((ALL_TAPS(down) - 1) >> PART_SHIFT(job, grid)) + 1;
}

// The taps across that are held at once, from `first`.
INLINE int chunk_length(JOB_SPACE const Axis* across, int first) {
    return ALL_TAPS(across) - first <= across->fit ? ALL_TAPS(across) - first : across->chunk;
}

// The lowest and highest source samples that those taps of `width` columns from `left` take.
INLINE int2 chunk_span(JOB_SPACE const Axis* across, int left, int width, int first, int count) {
    float gap;
    const int at_left = first_tap(across, left, &gap);
    const int at_right = first_tap(across, left + width - 1, &gap);
    const int skipped = first - BLUR_REACH(across);
    return span_within_edges(across, min(at_left, at_right) + skipped, max(at_left, at_right) + skipped + count - 1);
}

// Leaves each row's sum in its own lane.
INLINE float8 folded(float8 lines, int part_shift) {
    if (part_shift > 0) lines.lo += lines.hi;
    if (part_shift > 1) lines.s01 += lines.s23;
    if (part_shift > 2) lines.s0 += lines.s1;
    return lines;
}

// Otherwise all of the band is filled in, and need not be resampled.
INLINE bool shows_picture(JOB_SPACE const Job* job, int grid, int left, int width, int top, int height) {
    if (GRID_CHANNELS(grid) == 0) return false;
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, 0);  // The grid's first, of whichever layer.
    return !FILLS || (left <= filter->across.last_shown && left + width > filter->across.first_shown &&
                      top <= filter->down.last_shown && top + height > filter->down.first_shown);
}

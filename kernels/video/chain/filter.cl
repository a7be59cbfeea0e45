// Resamples a tile by filters of any length: each plane down into local memory, then across.
//
// Every sum takes its taps in order, in blocks of TAP_BLOCK, so no result depends on the shape of a tile or a group.
// The blocks keep the rounding error of the longest filters under half a code value at 16 bits.

// Where a sum down a run of columns has got to.
typedef struct {
    global const uchar* row;
    ulong pitch;
    int available;  // The samples from `row` to the end of the source's row.
    float8 sum;
} Descent;

INLINE void add_row(Descent* descent, float weight, bool whole) {
    float values[RUN];
    if (whole) {
        load_whole(values, (global const InSample*)descent->row, RUN);
    } else {
        load_clamped(values, (global const InSample*)descent->row, descent->available, 0, RUN, 1);
    }
    descent->sum = fma((float8)(weight * WEIGHT_SCALE), vload8(0, values), descent->sum);
    descent->row += descent->pitch;
}

// Four rows at a time, so that their loads are all under way before the first is needed.
INLINE void add_whole_rows(Descent* descent, global const float4* weights, int stride, int count) {
    ROLLED for (; count >= 4; count -= 4, weights += stride) {
        const float4 four = *weights;
        add_row(descent, four.x, true);
        add_row(descent, four.y, true);
        add_row(descent, four.z, true);
        add_row(descent, four.w, true);
    }
    if (count == 0) return;
    const float4 rest = *weights;
    if (count >= 2) {
        add_row(descent, rest.x, true);
        add_row(descent, rest.y, true);
    }
    if (count != 2) add_row(descent, count == 1 ? rest.x : rest.z, true);
}

INLINE float8 sum_down(Descent descent, global const float4* weights, int stride, int taps) {
    const bool whole = descent.available >= RUN && moves_whole(descent.row, descent.pitch, RUN * sizeof(InSample));
    float8 total = (float8)(0.0f);
    do {
        const int count = min(taps, TAP_BLOCK);
        descent.sum = (float8)(0.0f);
        if (whole) {
            add_whole_rows(&descent, weights, stride, count);
        } else {
            ROLLED for (int i = 0; i < count; ++i) {
                add_row(&descent, ((global const float*)(weights + i / 4 * stride))[i % 4], false);
            }
        }
        total = fma(descent.sum, (float8)(SUM_SCALE), total);
        weights += TAP_BLOCK / 4 * stride;
        taps -= TAP_BLOCK;
    } while (taps > 0);
    return total;
}

// Fills `blended` with the samples from `first`, a multiple of RUN, to `end`.
INLINE void filter_down(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile, int first,
                        int end) {
    JOB_SPACE const Filter* const filter = &job->grids[grid].filters[FILTER_OF(plane)];
    const Source source = frames->sources[plane];
    ROLLED for (int line = 0; line < TILE_ROWS; line += LINES) {
        const int row = line + LINE;
        if (row >= tile.height) break;
        const int top = first_tap_of(frames, &filter->down, tile.top + row);
        global const float4* const weights = weights_of(frames, &filter->down, tile.top + row);
        ROLLED for (int sample = first + LANE * RUN; sample < end; sample += LANES * RUN) {
            Descent descent;
            descent.row = source.bytes + (uint)top * source.pitch + (uint)sample * sizeof(InSample);
            descent.pitch = source.pitch;
            descent.available = filter->row_pixels * IN_STEP(plane) - sample;
            descent.sum = (float8)(0.0f);
            const float8 sum = sum_down(descent, weights, job->grids[grid].height, filter->down.taps);
            write_row(tile.blended, SPAN, sample - first, row, sum);
        }
    }
}

// Of every `step`-th column of `blended` from `column`.
INLINE float8 sum_across(local const float* blended, int column, int step, global const float4* weights, int stride,
                         int count) {
    float8 sum = (float8)(0.0f);
    ROLLED do {
        const float4 four = *weights;
        sum = fma((float8)(four.x), read_column(blended, SPAN, column), sum);
        if (count < 2) break;
        sum = fma((float8)(four.y), read_column(blended, SPAN, column + step), sum);
        if (count < 3) break;
        sum = fma((float8)(four.z), read_column(blended, SPAN, column + 2 * step), sum);
        if (count < 4) break;
        sum = fma((float8)(four.w), read_column(blended, SPAN, column + 3 * step), sum);
        column += 4 * step;
        weights += stride;
        count -= 4;
    } while (count > 0);
    return sum;
}

// Adds `count` taps from `first_tap` to `filtered`. `blended` starts at the sample `first`.
INLINE void filter_across(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile, int first,
                          int first_tap, int count) {
    JOB_SPACE const Axis* const across = &job->grids[grid].filters[FILTER_OF(plane)].across;
    const int width = job->grids[grid].width;
    const int step = IN_STEP(plane);
    ROLLED for (int task = (int)get_local_id(0); task < tile.width * step; task += GROUP_SIZE) {
        const int column = (int)((uint)task / step);
        const int sample = (int)((uint)task % step);
        if (step > 1 && !NEEDS_CHANNEL(grid, plane + sample)) continue;

        const int x = tile.left + column;
        const int start = (first_tap_of(frames, across, x) + first_tap) * step + sample - first;
        global const float4* const weights = weights_of(frames, across, x + (first_tap >> 2) * width);
        float8 sum = sum_across(tile.blended, start, step, weights, width, count);
        const int place = first_column_of(grid, plane + sample) + column;
        if (first_tap > 0) sum += read_column(tile.filtered, FILTERED_COLUMNS, place);
        write_column(tile.filtered, FILTERED_COLUMNS, place, sum);
    }
}

INLINE void filter_plane(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile) {
    JOB_SPACE const Axis* const across = &job->grids[grid].filters[FILTER_OF(plane)].across;
    // A table's first taps only rise or only fall.
    const int at_left = first_tap_of(frames, across, tile.left);
    const int at_right = first_tap_of(frames, across, tile.left + tile.width - 1);
    ROLLED for (int first_tap = 0; first_tap < across->taps; first_tap += TAP_BLOCK) {
        const int count = min(across->taps - first_tap, TAP_BLOCK);
        const int first = (min(at_left, at_right) + first_tap) * IN_STEP(plane) & -RUN;
        const int end = (max(at_left, at_right) + first_tap + count) * IN_STEP(plane);
        filter_down(job, frames, grid, plane, tile, first, end);
        SYNCHRONISE();
        filter_across(job, frames, grid, plane, tile, first, first_tap, count);
        SYNCHRONISE();
    }
}

INLINE void resample_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, Tile tile) {
#define FILTER_PLANE(plane) \
    if (NEEDS_PLANE(grid, plane)) filter_plane(job, frames, grid, plane, tile);
    EACH_PLANE(FILTER_PLANE)
}

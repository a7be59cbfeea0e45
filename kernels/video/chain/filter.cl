// A tile of any chain. A group filters each plane down into local memory, then across, and finishes the pixels in runs.
//
// Every sum takes its taps in order, in blocks of TAP_BLOCK, so no result depends on the shape of a tile or a group.
// The blocks keep the rounding error of the longest filters under half a code value at 16 bits.

// A lone work-item takes all the rows of a column as one vector; a group's neighbours take neighbouring columns.
#if GROUP_SIZE == 1
#define AT(column, row, columns) ((column) * TILE_ROWS + (row))
#define SYNCHRONISE()
#else
#define AT(column, row, columns) ((row) * (columns) + (column))
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE)
#endif

typedef struct {
    int left;
    int top;
    int width;
    int height;
    local float* blended;   // SPAN columns of the source's samples, filtered down.
    local float* filtered;  // FILTERED_COLUMNS, shared out among the channels that the grid needs.
} Tile;

INLINE int channel_count(int mask) {
    return (mask & 1) + (mask >> 1 & 1) + (mask >> 2 & 1) + (mask >> 3 & 1);
}

INLINE int first_column_of(int grid, int channel) {
    const int each = FILTERED_COLUMNS / max(channel_count(NEEDS(grid)), 1) / RUN * RUN;
    return each * channel_count(NEEDS(grid) & ((1 << channel) - 1));
}

INLINE float8 read_column(local const float* table, int columns, int column) {
#if GROUP_SIZE == 1
    return ((local const float8*)table)[column];
#else
    float lanes[TILE_ROWS];
    UNROLLED for (int row = 0; row < TILE_ROWS; ++row) lanes[row] = table[AT(column, row, columns)];
    return vload8(0, lanes);
#endif
}

INLINE void write_column(local float* table, int columns, int column, float8 values) {
#if GROUP_SIZE == 1
    ((local float8*)table)[column] = values;
#else
    float lanes[TILE_ROWS];
    vstore8(values, 0, lanes);
    UNROLLED for (int row = 0; row < TILE_ROWS; ++row) table[AT(column, row, columns)] = lanes[row];
#endif
}

// `column` is a multiple of RUN.
INLINE float8 read_row(local const float* table, int columns, int column, int row) {
#if GROUP_SIZE == 1
    float lanes[RUN];
    UNROLLED for (int i = 0; i < RUN; ++i) lanes[i] = table[AT(column + i, row, columns)];
    return vload8(0, lanes);
#else
    local const float4* const halves = (local const float4*)(table + AT(column, row, columns));
    return (float8)(halves[0], halves[1]);
#endif
}

INLINE void write_row(local float* table, int columns, int column, int row, float8 values) {
#if GROUP_SIZE == 1
    float lanes[RUN];
    vstore8(values, 0, lanes);
    UNROLLED for (int i = 0; i < RUN; ++i) table[AT(column + i, row, columns)] = lanes[i];
#else
    local float4* const halves = (local float4*)(table + AT(column, row, columns));
    halves[0] = values.lo;
    halves[1] = values.hi;
#endif
}

// Where a sum down a run of columns has got to.
typedef struct {
    global const uchar* row;
    ulong pitch;
    global const float* weight;
    int weight_stride;
    int available;  // The samples from `row` to the end of the source's row.
    float8 sum;
} Descent;

// With a constant `count`, all the loads are under way before the first is needed.
INLINE void add_rows(Descent* descent, int count, bool whole) {
    UNROLLED for (int i = 0; i < count; ++i) {
        float values[RUN];
        if (whole) {
            load_whole(values, (global const InSample*)descent->row, RUN);
        } else {
            load_clamped(values, (global const InSample*)descent->row, descent->available, 0, RUN, 1);
        }
        descent->sum = fma((float8)(*descent->weight), vload8(0, values), descent->sum);
        descent->row += descent->pitch;
        descent->weight += descent->weight_stride;
    }
}

INLINE float8 sum_down(Descent descent, int taps) {
    const bool whole = descent.available >= RUN && moves_whole(descent.row, descent.pitch, RUN * sizeof(InSample));
    float8 total = (float8)(0.0f);
    for (; taps > 0; taps -= TAP_BLOCK) {
        const int count = min(taps, TAP_BLOCK);
        descent.sum = (float8)(0.0f);
        if (whole) {
            _Pragma("unroll 1") for (int left = count; left >= 4; left -= 4) add_rows(&descent, 4, true);
            if ((count & 2) != 0) add_rows(&descent, 2, true);
            if ((count & 1) != 0) add_rows(&descent, 1, true);
        } else {
            _Pragma("unroll 1") for (int i = 0; i < count; ++i) add_rows(&descent, 1, false);
        }
        total += descent.sum;
    }
    return total;
}

// Fills `blended` with the samples from `first`, a multiple of RUN, to `end`.
INLINE void filter_down(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile, int first,
                        int end) {
    JOB_SPACE const Filter* const filter = &job->grids[grid].filters[FILTER_OF(plane)];
    const Source source = frames->sources[plane];
    const int height = job->grids[grid].height;
    for (int line = 0; line < TILE_ROWS; line += LINES) {
        const int row = line + LINE;
        if (row >= tile.height) break;
        const int top = frames->tables[filter->down.offset + tile.top + row];
        _Pragma("unroll 1") for (int sample = first + LANE * RUN; sample < end; sample += LANES * RUN) {
            Descent descent;
            descent.row = source.bytes + (uint)top * source.pitch + (uint)sample * sizeof(InSample);
            descent.pitch = source.pitch;
            descent.weight = weights_of(frames->tables, filter->down.offset, height, tile.top + row);
            descent.weight_stride = height;
            descent.available = filter->row_pixels * IN_STEP(plane) - sample;
            descent.sum = (float8)(0.0f);
            write_row(tile.blended, SPAN, sample - first, row, sum_down(descent, filter->down.taps));
        }
    }
}

// Adds `count` taps from `first_tap` to `filtered`. `blended` starts at the sample `first`.
INLINE void filter_across(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile, int first,
                          int first_tap, int count) {
    JOB_SPACE const Filter* const filter = &job->grids[grid].filters[FILTER_OF(plane)];
    const int width = job->grids[grid].width;
    const int step = IN_STEP(plane);
    _Pragma("unroll 1") for (int task = (int)get_local_id(0); task < tile.width * step; task += GROUP_SIZE) {
        const int column = (int)((uint)task / step);
        const int channel = plane + (int)((uint)task % step);
        if (!NEEDS_CHANNEL(grid, channel)) continue;

        const int x = tile.left + column;
        const int start = (frames->tables[filter->across.offset + x] + first_tap) * step + channel - plane - first;
        global const float* weight = weights_of(frames->tables, filter->across.offset, width, x) + first_tap * width;
        float8 sum = (float8)(0.0f);
        _Pragma("unroll 4") for (int tap = 0; tap < count; ++tap, weight += width) {
            sum = fma((float8)(*weight), read_column(tile.blended, SPAN, start + tap * step), sum);
        }
        const int place = first_column_of(grid, channel) + column;
        if (first_tap > 0) sum += read_column(tile.filtered, FILTERED_COLUMNS, place);
        write_column(tile.filtered, FILTERED_COLUMNS, place, sum);
    }
}

INLINE void filter_plane(JOB_SPACE const Job* job, const Frames* frames, int grid, int plane, Tile tile) {
    JOB_SPACE const Axis* const across = &job->grids[grid].filters[FILTER_OF(plane)].across;
    // A table's first taps only rise or only fall.
    const int at_left = frames->tables[across->offset + tile.left];
    const int at_right = frames->tables[across->offset + tile.left + tile.width - 1];
    for (int first_tap = 0; first_tap < across->taps; first_tap += TAP_BLOCK) {
        const int count = min(across->taps - first_tap, TAP_BLOCK);
        const int first = (min(at_left, at_right) + first_tap) * IN_STEP(plane) & -RUN;
        const int end = (max(at_left, at_right) + first_tap + count) * IN_STEP(plane);
        filter_down(job, frames, grid, plane, tile, first, end);
        SYNCHRONISE();
        filter_across(job, frames, grid, plane, tile, first, first_tap, count);
        SYNCHRONISE();
    }
}

// The run from (column, row) of the tile: across it, or down it if the output is transposed.
INLINE void finish_filtered(JOB_SPACE const Job* job, const Frames* frames, int grid, Tile tile, int column, int row,
                            Context context) {
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        const int place = first_column_of(grid, c) + column;
        channels[c] = !NEEDS_CHANNEL(grid, c) ? (float8)(0.0f)
                      : TRANSPOSES            ? read_column(tile.filtered, FILTERED_COLUMNS, place)
                                              : read_row(tile.filtered, FILTERED_COLUMNS, place, row);
    }
    const int count = TRANSPOSES ? tile.height : min(RUN, tile.width - column);
    finish_run(job, frames, grid, tile.left + column, tile.top + row, count, channels, context);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory,
                      Context context) {
    JOB_SPACE const Grid* const shape = &job->grids[grid];
    Tile tile;
    tile.left = left;
    tile.top = top;
    tile.width = min(shape->tile_width, shape->width - left);
    tile.height = min(TILE_ROWS, shape->height - top);
    tile.blended = memory;
    tile.filtered = memory + SPAN * TILE_ROWS;

    const bool shows_picture =
        left < shape->right && left + tile.width > shape->left && top < shape->bottom && top + tile.height > shape->top;
    if (!HAS_BARS || shows_picture) {
        UNROLLED for (int plane = 0; plane < IN_PLANES; ++plane) {
            if (NEEDS_PLANE(grid, plane)) filter_plane(job, frames, grid, plane, tile);
        }
    }

#if TRANSPOSES
    _Pragma("unroll 1") for (int column = (int)get_local_id(0); column < tile.width; column += GROUP_SIZE) {
        finish_filtered(job, frames, grid, tile, column, 0, context);
    }
#else
    _Pragma("unroll 1") for (int row = LINE; row < tile.height; row += LINES) {
        _Pragma("unroll 1") for (int column = LANE * RUN; column < tile.width; column += LANES * RUN) {
            finish_filtered(job, frames, grid, tile, column, row, context);
        }
    }
#endif
}

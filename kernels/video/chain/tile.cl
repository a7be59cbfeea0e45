// A tile that a group resamples into local memory, and then finishes in runs.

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

// Either fills `filtered`, for the whole group to read.
#if METHOD == FILTER_METHOD
#include "filter.cl"
#else
#include "gather.cl"
#endif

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
    if (!HAS_BARS || shows_picture) resample_tile(job, frames, grid, tile);

#if TRANSPOSES
    ROLLED for (int column = (int)get_local_id(0); column < tile.width; column += GROUP_SIZE) {
        finish_filtered(job, frames, grid, tile, column, 0, context);
    }
#else
    ROLLED for (int line = 0; line < TILE_ROWS; line += LINES) {
        ROLLED for (int run = 0; run < WIDEST_TILE / RUN; run += LANES) {
            const int row = line + LINE;
            const int column = (run + LANE) * RUN;
            if (row >= tile.height || column >= tile.width) break;
            finish_filtered(job, frames, grid, tile, column, row, context);
        }
    }
#endif
}

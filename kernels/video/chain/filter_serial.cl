// The filter method for a lone work-item, which suits a CPU: see filter.cl. It sums whole rows down as vectors, turns
// squares of 8x8 so that a vector is a column of a band, and sums those across. A tile has many bands, which share a
// table of the weights across.
#include "filter.cl"

// A layer's channels share SPAN_COLUMNS. Each layer has a table of TABLE_WEIGHTS, and a first tap and a scale for each
// column.
#define SPAN_OF(channels) (SPAN_COLUMNS / (channels) / MOST_LANES * MOST_LANES)
#define TABLE_FLOATS (TABLE_WEIGHTS + 2 * FILTERED_COLUMNS)
#define LOCAL_FLOATS (BAND_LINES * (SPAN_COLUMNS + FILTERED_COLUMNS) + MOST_GRID_LAYERS * TABLE_FLOATS)

typedef struct {
    int left;
    int top;
    int width;
    local float8* blended;
    local float8* filtered;
    local float* tables;
} Band;

typedef struct {
    local float8* weights;  // For each eight columns, those of each tap of the chunk.
    local int* firsts;
    local float* totals;    // The weights' sums so far; after the last chunk, their reciprocals.
} Table;

INLINE void transpose(local float8* square) {
    float8 pairs[8];
    float8 fours[8];
    UNROLLED for (int i = 0; i < 8; i += 2) {
        const float8 a = square[i];
        const float8 b = square[i + 1];
        pairs[i] = (float8)(a.s0, b.s0, a.s1, b.s1, a.s4, b.s4, a.s5, b.s5);
        pairs[i + 1] = (float8)(a.s2, b.s2, a.s3, b.s3, a.s6, b.s6, a.s7, b.s7);
    }
    UNROLLED for (int i = 0; i < 4; ++i) {
        const float8 a = pairs[i / 2 * 4 + i % 2];
        const float8 b = pairs[i / 2 * 4 + i % 2 + 2];
        fours[2 * i] = (float8)(a.s01, b.s01, a.s45, b.s45);
        fours[2 * i + 1] = (float8)(a.s23, b.s23, a.s67, b.s67);
    }
    UNROLLED for (int i = 0; i < 4; ++i) {
        square[i] = (float8)(fours[i].lo, fours[i + 4].lo);
        square[i + 4] = (float8)(fours[i].hi, fours[i + 4].hi);
    }
}

static void transpose_all(local float8* squares, int columns) {
    ROLLED for (int column = 0; column < columns; column += 8) transpose(squares + column);
}

// The first taps and gaps of eight samples: those from `sample`, or with a `mask` the band's lines.
INLINE int8 first_taps(JOB_SPACE const Axis* axis, int sample, int mask, float8* gap) {
    int firsts[8];
    float gaps[8];
    ROLLED for (int i = 0; i < 8; ++i) firsts[i] = first_tap(axis, sample + (i & mask), gaps + i);
    *gap = vload8(0, gaps);
    return vload8(0, firsts);
}

static void tabulate(JOB_SPACE const Axis* across, const Band* band, const Table* table, int first, int count) {
    ROLLED for (int column = 0; column < band->width; column += 8) {
        float8 gap;
        const int8 firsts = first_taps(across, band->left + column, 7, &gap);
        vstore8(firsts - BLUR_REACH(across) + first, 0, table->firsts + column);
        float8 total = first > 0 ? vload8(0, table->totals + column) : (float8)(0.0f);
        ROLLED for (int block = 0; block < count; block += across->block) {
            float8 sum = (float8)(0.0f);
            ROLLED for (int tap = block; tap < min(block + across->block, count); ++tap) {
                const float8 weights = tap_weight(across, firsts, gap, (int8)(first + tap));
                table->weights[column / 8 * count + tap] = weights;
                sum += weights;
            }
            total += sum;
        }
        vstore8(first + count == ALL_TAPS(across) ? reciprocal(total) : total, 0, table->totals + column);
    }
}

// Writes the weights and source rows of `count` taps of every line, from `first`, and gives the weights' sums.
static float8 list_taps_down(JOB_SPACE const Job* job, int grid, JOB_SPACE const Filter* filter, int top, int first,
                             int count, float* weights, int* rows) {
    JOB_SPACE const Axis* const down = &filter->down;
    float8 gap;
    const int8 tops = first_taps(down, top, BAND_ROWS(job, grid) - 1, &gap);
    const int8 starts = (LANE_NUMBERS.lo >> (3 - PART_SHIFT(job, grid))) * part_length(job, grid, down) + first;
    float8 total = (float8)(0.0f);
    ROLLED for (int i = 0; i < count; ++i) {
        const float8 weight = starts + i < ALL_TAPS(down) ? tap_weight(down, tops, gap, starts + i) : (float8)(0.0f);
        total += weight;
        vstore8(weight * WEIGHT_SCALE, i, weights);
        vstore8(tops - BLUR_REACH(down) + min(starts + i, ALL_TAPS(down) - 1), i, rows);
    }
    ROLLED for (int i = 0; i < count * BAND_LINES; ++i) rows[i] = SOURCE_ROW(job, filter, within_edges(down, rows[i]));
    return total;
}

// Adds the listed taps to `blended`, for the source's samples from `start` to `last`.
INLINE void sum_down(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Band* band, int start,
                     int last, const float* weights, const int* rows, int count, bool is_first) {
    const int row_samples = FILTER_OF(job, grid, layer)->row_samples;
    ROLLED for (int line = 0; line < BAND_LINES; ++line) {
        ROLLED for (int x = start; x <= last; x += MOST_LANES) {
            float16 sums[MOST_CHANNELS] = NO_SUMS;
#define SUM_TAPS(columns, access)                                                                                  \
    ROLLED for (int tap = line; tap < count * BAND_LINES; tap += BAND_LINES) {                                     \
        add_layer(job, frames, grid, layer, columns, (int16)(rows[tap]), MOST_LANES, access, (float16)(weights[tap]), false, sums); \
    }
            if (x + MOST_LANES <= row_samples && loads_whole(job, frames, grid, layer, x, MOST_LANES, WIDEST_ACCESS)) {
                SUM_TAPS(x + LANE_NUMBERS, WIDEST_ACCESS)
            } else {
                SUM_TAPS(min(x + LANE_NUMBERS, row_samples - 1), SCATTERED)
            }
            UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
                if (!HAS_COMPONENT(grid, layer, c)) continue;
                local float8* const own = band->blended + LAYER_SLOT(grid, layer, c) * SPAN_OF(CHANNEL_COUNT(grid, layer)) + x - start + line;
                if (!is_first) sums[c] += (float16)(own[0], own[8]);
                own[0] = sums[c].lo;
                own[8] = sums[c].hi;
            }
        }
    }
}

// Adds a chunk's taps to `filtered`, and completes it after the last. `blended` starts at the source's sample `start`.
INLINE void sum_across(JOB_SPACE const Job* job, int grid, int layer, const Band* band, const Table* table, int start,
                       int first, int count, float8 row_scales) {
    JOB_SPACE const Axis* const across = &FILTER_OF(job, grid, layer)->across;
    const int channels = CHANNEL_COUNT(grid, layer);
    const int block = across->block;
    const int part_shift = PART_SHIFT(job, grid);
    const bool is_last = first + count == ALL_TAPS(across);
    const int lowest = across->lowest;
    const int highest = across->highest;
    local float8* const filtered = band->filtered + GRID_SLOT(grid, layer, 0) * SLOT_COLUMNS(grid);
    ROLLED for (int column = 0; column < band->width; ++column) {
        local const float* const weights = (local const float*)(table->weights + (column >> 3) * count) + (column & 7);
        const int index = table->firsts[column];
        float8 totals[MOST_CHANNELS];
        float8 sums[MOST_CHANNELS];
#define EACH_SLOT_OF_LAYER UNROLLED for (int slot = 0; slot < channels; ++slot)
#define SUM_BLOCK(from, to, sample)                                                                                  \
    EACH_SLOT_OF_LAYER sums[slot] = (float8)(0.0f);                                                                  \
    ROLLED for (int tap = from; tap < (to); ++tap) {                                                                 \
        local const float8* const source = band->blended + ((sample) - start);                                       \
        EACH_SLOT_OF_LAYER sums[slot] = fma((float8)(weights[8 * tap]), source[slot * SPAN_OF(channels)], sums[slot]); \
    }
        if (first == 0 && count <= block && index >= lowest && index + count <= highest + 1) {
            SUM_BLOCK(0, count, index + tap)
            EACH_SLOT_OF_LAYER totals[slot] = sums[slot];
        } else {
            EACH_SLOT_OF_LAYER totals[slot] = first > 0 ? filtered[slot * SLOT_COLUMNS(grid) + column] : (float8)(0.0f);
            ROLLED for (int from = 0; from < count; from += block) {
                SUM_BLOCK(from, min(from + block, count), within_edges(across, index + tap))
                EACH_SLOT_OF_LAYER totals[slot] += sums[slot];
            }
        }
        EACH_SLOT_OF_LAYER {
            if (is_last && part_shift > 0) totals[slot] = folded(totals[slot], part_shift);
            if (is_last) totals[slot] = totals[slot] * table->totals[column] * row_scales;
            filtered[slot * SLOT_COLUMNS(grid) + column] = totals[slot];
        }
    }
}

// The table is kept from band to band if it holds all the taps.
INLINE void filter_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Band* band,
                         bool has_table) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    local float* const own = band->tables + BITS_BELOW(USED_LAYERS >> 4 * grid, layer) * TABLE_FLOATS;
    const Table table = {(local float8*)own, (local int*)(own + TABLE_WEIGHTS), own + TABLE_WEIGHTS + FILTERED_COLUMNS};
    const int taps_down = part_length(job, grid, &filter->down);
    ROLLED for (int first = 0; first < ALL_TAPS(&filter->across);) {
        const int count = chunk_length(&filter->across, first);
        if (!has_table || count < ALL_TAPS(&filter->across)) tabulate(&filter->across, band, &table, first, count);
        const int2 span = chunk_span(&filter->across, band->left, band->width, first, count);
        const int start = span.x & -MOST_LANES;
        float8 totals = (float8)(0.0f);
        ROLLED for (int tap = 0; tap < taps_down; tap += DOWN_BLOCK) {
            const int listed = min(taps_down - tap, DOWN_BLOCK);
            float weights[DOWN_BLOCK * BAND_LINES];
            int rows[DOWN_BLOCK * BAND_LINES];
            totals += list_taps_down(job, grid, filter, band->top, tap, listed, weights, rows);
            sum_down(job, frames, grid, layer, band, start, span.y, weights, rows, listed, tap == 0);
        }
        ROLLED for (int slot = 0; slot < CHANNEL_COUNT(grid, layer); ++slot) {
            transpose_all(band->blended + slot * SPAN_OF(CHANNEL_COUNT(grid, layer)), span.y + 1 - start);
        }
        sum_across(job, grid, layer, band, &table, start, first, count,
                   reciprocal(folded(totals, PART_SHIFT(job, grid))) * SUM_SCALE);
        first += count;
    }
}

// `filtered` has the run at `index`, in each channel.
INLINE void take_filtered(const Band* band, int grid, int layer, int index, Run* run) {
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (HAS_COMPONENT(grid, layer, c)) channels[c] = band->filtered[GRID_SLOT(grid, layer, c) * SLOT_COLUMNS(grid) + index];
    }
    take_layer(run, grid, layer, channels);
}

INLINE void finish_band(JOB_SPACE const Job* job, const Frames* frames, int grid, const Band* band, int height) {
    if (!TRANSPOSES) {
        ROLLED for (int slot = 0; slot < bit_count(GRID_CHANNELS(grid)); ++slot) {
            transpose_all(band->filtered + slot * SLOT_COLUMNS(grid), band->width);
        }
    }
    ROLLED for (int row = 0; row < (TRANSPOSES ? 1 : height); ++row) {
        ROLLED for (int column = 0; column < band->width; column += TRANSPOSES ? 1 : 8) {
            Run run;
            start_run(&run, grid, TRANSPOSES ? band->top : band->left + column, TRANSPOSES ? band->left + column : band->top + row,
                      8, TRANSPOSES ? height : min(8, band->width - column));
#define TAKE_FILTERED(layer) \
    if (IS_USED(grid, layer)) take_filtered(band, grid, layer, column + row, &run);
            EACH_LAYER(TAKE_FILTERED)
            compute(job, frames, &run);
            store_run(job, frames, &run, grid, 8);
        }
    }
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int bottom = min(top + own->tile_height, own->height);
    Band band;
    band.left = left;
    band.width = min(own->tile_width, own->width - left);
    band.blended = (local float8*)memory;
    band.filtered = band.blended + SPAN_COLUMNS;
    band.tables = (local float*)(band.filtered + FILTERED_COLUMNS);

    bool has_tables = false;
    ROLLED for (band.top = top; band.top < bottom; band.top += BAND_ROWS(job, grid)) {
        const int height = min(BAND_ROWS(job, grid), bottom - band.top);
        if (shows_picture(job, grid, left, band.width, band.top, height)) {
#define FILTER_LAYER(layer) \
    if (IS_USED(grid, layer)) filter_layer(job, frames, grid, layer, &band, has_tables);
            EACH_LAYER(FILTER_LAYER)
            has_tables = true;
        }
        finish_band(job, frames, grid, &band, height);
    }
}

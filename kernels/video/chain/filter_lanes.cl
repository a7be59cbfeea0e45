// The filter method for a group: see filter.cl. A tile is one band. Each work-item sums a run of one line down; then
// each sums all the lines of one column across, working out the weights as it goes.
#include "filter.cl"

#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE)

// A layer's span has SPAN_RUNS runs, each of this many pixels.
#define SPAN_RUNS 32
#define RUN_OF(channels) ((channels) == 1 ? 16 : (channels) == 2 ? 8 : 4)
// In `blended`, a column is two float4, in separate arrays. A gap after each run keeps the writers in different banks.
#define HALF_PITCH(channels) (SPAN_RUNS * (RUN_OF(channels) + 1) + 2)
#define BLENDED_FLOATS (MOST_LAYER_CHANNELS < 4 ? 8 * 2 * HALF_PITCH(2) : 8 * 4 * HALF_PITCH(4))
// The taps down, and later the sums of blocks across, each with its weights' sum.
#define STAGING_FLOATS (2 * BAND_LINES * DOWN_BLOCK > 9 * MOST_BLOCK_SUMS ? 2 * BAND_LINES * DOWN_BLOCK : 9 * MOST_BLOCK_SUMS)
#define BELL_FLOATS (BLURS ? 264 : 0)
#define LOCAL_FLOATS (BLENDED_FLOATS + STAGING_FLOATS + 9 * FILTERED_COLUMNS + 5 * BAND_LINES + BELL_FLOATS)

typedef struct {
    int left;
    int top;
    int width;
    local float* blended;
    local float* staging;
    local float* filtered;     // Nine rows of FILTERED_COLUMNS: the lines, and the sums of the weights across.
    local float* line_totals;  // The sums of the weights down.
    local float* row_scales;   // Their reciprocals, for each layer.
    local float* bell;         // The blur's weights across, from its middle.
} Band;

// Writes the weights and source rows of `count` taps of every line, from `first`. A part's last taps may not exist.
INLINE void list_taps_down(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int first, int count) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    JOB_SPACE const Axis* const down = &filter->down;
    const int rows = BAND_ROWS(job, grid);
    ROLLED for (int task = ITEM; task < count * BAND_LINES; task += GROUP_SIZE) {
        const int line = task & (BAND_LINES - 1);
        const int tap = (line >> (3 - job->grids[grid].part_shift)) * part_length(job, grid, down) + first + (task >> 3);
        float gap;
        const int top = first_tap(down, band->top + (line & (rows - 1)), &gap);
        const float weight = tap < ALL_TAPS(down) ? tap_weight(down, (int8)(top), (float8)(gap), (int8)(tap)).s0 : 0.0f;
        const int row = within_edges(down, top - BLUR_REACH(down) + min(tap, ALL_TAPS(down) - 1));
        ((local float2*)band->staging)[task] = (float2)(weight * WEIGHT_SCALE, as_float(SOURCE_ROW(job, filter, row)));
    }
}

// Adds the listed taps to `blended`, for the source's samples from `start`, a multiple of the run, to `last`.
INLINE void sum_down(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Band* band, int start,
                     int last, int count, bool is_first) {
    const int channels = CHANNEL_COUNT(grid, layer);
    const int length = RUN_OF(channels);
    const int row_samples = FILTER_OF(job, grid, layer)->row_samples;
    ROLLED for (int task = ITEM; task < SPAN_RUNS * BAND_LINES; task += GROUP_SIZE) {
        const int line = (task & 3) | (task >> 5 & 4);
        const int run = task >> 2 & (SPAN_RUNS - 1);
        const int x = start + run * length;
        if (x > last) continue;

        local const float2* taps = (local const float2*)band->staging + line;
        local const float2* const end = taps + count * BAND_LINES;
        float16 sums[MOST_CHANNELS] = NO_SUMS;
#define ADD_TAP(index, columns, access)                                                                            \
    {                                                                                                              \
        const float2 tap = taps[(index) * BAND_LINES];                                                             \
        add_layer(job, frames, grid, layer, columns, (int16)(as_int(tap.y)), length, access, (float16)(tap.x), sums); \
    }
        if (x + length <= row_samples && loads_whole(job, frames, grid, layer, x, length, WIDEST_ACCESS)) {
            // Several rows at a time, so that their loads are all under way before the first is needed.
            ROLLED for (; taps + (ROWS_IN_FLIGHT - 1) * BAND_LINES < end; taps += ROWS_IN_FLIGHT * BAND_LINES) {
                UNROLLED for (int i = 0; i < ROWS_IN_FLIGHT; ++i) ADD_TAP(i, (int16)(x), WIDEST_ACCESS)
            }
            if (ROWS_IN_FLIGHT > 2 && taps + BAND_LINES < end) {
                ADD_TAP(0, (int16)(x), WIDEST_ACCESS)
                ADD_TAP(1, (int16)(x), WIDEST_ACCESS)
                taps += 2 * BAND_LINES;
            }
            ROLLED for (; taps < end; taps += BAND_LINES) ADD_TAP(0, (int16)(x), WIDEST_ACCESS)
        } else {
            ROLLED for (; taps < end; taps += BAND_LINES) ADD_TAP(0, min(x + LANE_NUMBERS, row_samples - 1), SCATTERED)
        }

        local float* const own = band->blended + 4 * ((line >> 2) * HALF_PITCH(channels) + run * (length + 1)) + (line & 3);
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
            if (!HAS_COMPONENT(grid, layer, c)) continue;
            local float* const columns = own + 8 * HALF_PITCH(channels) * LAYER_SLOT(grid, layer, c);
            float lanes[MOST_LANES];
            vstore16(sums[c], 0, lanes);
            if (!is_first) {
                UNROLLED for (int i = 0; i < length; ++i) lanes[i] += columns[4 * i];
            }
            UNROLLED for (int i = 0; i < length; ++i) columns[4 * i] = lanes[i];
        }
    }
}

// The group's last work-items do this, since the first have the most to do.
INLINE void sum_weights_down(const Band* band, int count, bool is_first) {
    const int line = GROUP_SIZE - 1 - ITEM;
    if (line >= BAND_LINES) return;
    float total = 0.0f;
    ROLLED for (int tap = 0; tap < count; ++tap) total += band->staging[2 * (tap * BAND_LINES + line)] * (1 / WEIGHT_SCALE);
    band->line_totals[line] = is_first ? total : band->line_totals[line] + total;
}

INLINE float8 blended_column(local const float4* blended, int channels, uint column) {
    local const float4* const own = blended + column + column / RUN_OF(channels);
    return (float8)(own[0], own[HALF_PITCH(channels)]);
}

// `tap_weight`, with the bell read from its table.
INLINE float blurred_weight(JOB_SPACE const Axis* axis, local const float* bell, int first, float gap, int index) {
    float sum = 0.0f;
    ROLLED for (int i = 0; i < axis->taps; ++i) {
        const int distance = index - min(max(first + i, axis->blurred_lowest), axis->blurred_highest);
        sum = fma(shape_weight(axis, axis->shape, (float8)(gap), (float8)((float)i)).s0,
                  bell[min(max(distance, -distance), axis->blur_reach + 1)], sum);
    }
    return sum;
}

// Sums the taps from `tap` to `end` of one column. `blended` starts at the source's sample `start`.
INLINE float8 sum_across(JOB_SPACE const Axis* axis, int channels, const Band* band, int slot, int start, int column,
                         int tap, int end, float* total) {
    local const float4* const blended = (local const float4*)band->blended + 2 * HALF_PITCH(channels) * slot;
    float gap;
    const int first = first_tap(axis, column, &gap);
    int index = first - BLUR_REACH(axis) + tap;
    const int last = index + end - tap - 1;
    float8 sum = (float8)(0.0f);
    *total = 0.0f;
#define SUM_TAPS(weight_of_tap, sample)                                                          \
    for (float place = (float)tap; index <= last; ++index, place += 1.0f) {                      \
        const float weight = weight_of_tap;                                                      \
        *total += weight;                                                                        \
        sum = fma((float8)(weight), blended_column(blended, channels, (sample) - start), sum); \
    }
#define WEIGHT_OF(shape) shape_weight(axis, shape, (float8)(gap), (float8)(place)).s0
    const bool is_inside = index >= axis->lowest && last <= axis->highest;
#if BLURS
    if (is_inside && axis->taps == 1) {
        _Pragma("unroll 2") SUM_TAPS(band->bell[max(index - first, first - index)], index)
    } else {
        ROLLED SUM_TAPS(blurred_weight(axis, band->bell, first, gap, index), within_edges(axis, index))
    }
#else
    if (is_inside && axis->shape == USUAL_SHAPE) {
        _Pragma("unroll 2") SUM_TAPS(WEIGHT_OF(USUAL_SHAPE), index)
    } else {
        ROLLED SUM_TAPS(weighed_for_edges(axis, (float8)(WEIGHT_OF(axis->shape)), (int8)(index)).s0, within_edges(axis, index))
    }
#endif
    return sum;
}

// A column of nine floats, `pitch` apart: the lines, and the weights' sum.
INLINE void add_column(local const float* column, int pitch, float8* sum, float* total) {
    float lines[BAND_LINES];
    UNROLLED for (int i = 0; i < BAND_LINES; ++i) lines[i] = column[i * pitch];
    *sum += vload8(0, lines);
    *total += column[BAND_LINES * pitch];
}

INLINE void write_column(local float* column, int pitch, float8 sum) {
    float lines[BAND_LINES];
    vstore8(sum, 0, lines);
    UNROLLED for (int i = 0; i < BAND_LINES; ++i) column[i * pitch] = lines[i];
}

// Adds `count` taps from `first` to `filtered`, and completes it after the last.
INLINE void filter_across(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int start, int first, int count) {
    JOB_SPACE const Axis* const across = &FILTER_OF(job, grid, layer)->across;
    const int channels = CHANNEL_COUNT(grid, layer);
    const int sums = band->width * channels;
    const int blocks = count <= across->block ? 1 : (count - 1) / across->block + 1;

    // With several blocks, a first round makes their sums side by side, and a second adds them up.
    ROLLED for (int round = blocks > 1 ? 0 : 1; round < 2; ++round) {
        ROLLED for (int task = ITEM; task < (round == 0 ? sums * blocks : sums); task += GROUP_SIZE) {
            const int block = round == 0 ? task / sums : 0;
            const int column = (int)((uint)(task - block * sums) / channels);
            const int slot = (int)((uint)(task - block * sums) % channels);
            local float* result = band->filtered + (GRID_SLOT(grid, layer, 0) + slot) * SLOT_COLUMNS(grid) + column;
            float8 sum = (float8)(0.0f);
            float total = 0.0f;
            if (round == 0 || blocks == 1) {
                const int tap = first + block * across->block;
                sum = sum_across(across, channels, band, slot, start, band->left + column, tap,
                                 min(tap + across->block, first + count), &total);
            }
            if (round == 0) {
                write_column(band->staging + task, MOST_BLOCK_SUMS, sum);
                band->staging[BAND_LINES * MOST_BLOCK_SUMS + task] = total;
                continue;
            }
            if (first > 0) add_column(result, FILTERED_COLUMNS, &sum, &total);
            if (blocks > 1) {
                ROLLED for (int i = 0; i < blocks; ++i) add_column(band->staging + task + i * sums, MOST_BLOCK_SUMS, &sum, &total);
            }
            if (first + count == ALL_TAPS(across)) {
                sum = folded(sum, job->grids[grid].part_shift) * reciprocal((float8)(total)).s0;
            } else {
                result[BAND_LINES * FILTERED_COLUMNS] = total;
            }
            write_column(result, FILTERED_COLUMNS, sum);
        }
        SYNCHRONISE();
    }
}

INLINE void filter_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Band* band) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    if (BLURS) {
        ROLLED for (int i = ITEM; i <= filter->across.blur_reach + 1; i += GROUP_SIZE) {
            band->bell[i] = bell(&filter->across, (int8)(i)).s0;
        }
    }
    const int taps_down = part_length(job, grid, &filter->down);
    ROLLED for (int first = 0; first < ALL_TAPS(&filter->across);) {
        const int count = chunk_length(&filter->across, first);
        const int2 span = chunk_span(&filter->across, band->left, band->width, first, count);
        const int start = span.x & -RUN_OF(CHANNEL_COUNT(grid, layer));
        ROLLED for (int tap = 0; tap < taps_down; tap += DOWN_BLOCK) {
            const int listed = min(taps_down - tap, DOWN_BLOCK);
            list_taps_down(job, grid, layer, band, tap, listed);
            SYNCHRONISE();
            sum_down(job, frames, grid, layer, band, start, span.y, listed, tap == 0);
            sum_weights_down(band, listed, tap == 0);
            SYNCHRONISE();
        }
        if (ITEM == GROUP_SIZE - 1) {
            const float8 totals = folded(vload8(0, band->line_totals), job->grids[grid].part_shift);
            vstore8(reciprocal(totals) * SUM_SCALE, layer, band->row_scales);
        }
        filter_across(job, grid, layer, band, start, first, count);
        first += count;
    }
}

// The run from (column, row) of the band: across it, or down it if the output is transposed.
INLINE void take_filtered(const Band* band, int grid, int layer, int column, int row, Run* run) {
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
        local const float* const first =
            band->filtered + row * FILTERED_COLUMNS + GRID_SLOT(grid, layer, c) * SLOT_COLUMNS(grid) + column;
        float lanes[8];
        float scales[8];
        UNROLLED for (int i = 0; i < 8; ++i) {
            const int lane = i % RUN_LENGTH;
            lanes[i] = first[TRANSPOSES ? lane * FILTERED_COLUMNS : lane];
            scales[i] = band->row_scales[layer * BAND_LINES + row + (TRANSPOSES ? lane : 0)];
        }
        if (!TRANSPOSES) {
            UNROLLED for (int i = 0; i < RUN_LENGTH / 4; ++i) vstore4(((local const float4*)first)[i], i, lanes);
        }
        channels[c] = vload8(0, lanes) * vload8(0, scales);
    }
    take_layer(run, grid, layer, channels);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int height = min(own->tile_height, own->height - top);
    Band band;
    band.left = left;
    band.top = top;
    band.width = min(own->tile_width, own->width - left);
    band.blended = memory;
    band.filtered = band.blended + BLENDED_FLOATS;
    band.staging = band.filtered + 9 * FILTERED_COLUMNS;
    band.line_totals = band.staging + STAGING_FLOATS;
    band.row_scales = band.line_totals + BAND_LINES;
    band.bell = band.row_scales + 4 * BAND_LINES;

    if (shows_picture(job, grid, left, band.width, top, height)) {
#define FILTER_LAYER(layer) \
    if (IS_USED(grid, layer)) filter_layer(job, frames, grid, layer, &band);
        EACH_LAYER(FILTER_LAYER)
    }

    // A line of lanes takes a row of the band; transposed, neighbouring work-items take the runs of one column.
    const int runs_down = BAND_LINES / RUN_LENGTH;
    ROLLED for (int line = TRANSPOSES ? 0 : LINE; line < (TRANSPOSES ? 1 : height); line += LINES) {
        ROLLED for (int task = TRANSPOSES ? ITEM : LANE;; task += TRANSPOSES ? GROUP_SIZE : LANES) {
            const int column = TRANSPOSES ? task / runs_down : task * RUN_LENGTH;
            const int row = TRANSPOSES ? task % runs_down * RUN_LENGTH : line;
            if (column >= band.width) break;
            if (row >= height) continue;
            Run run;
            start_run(&run, grid, TRANSPOSES ? top + row : left + column, TRANSPOSES ? left + column : top + row,
                      RUN_LENGTH, min(RUN_LENGTH, TRANSPOSES ? height - row : band.width - column));
#define TAKE_FILTERED(layer) \
    if (IS_USED(grid, layer)) take_filtered(&band, grid, layer, column, row, &run);
            EACH_LAYER(TAKE_FILTERED)
            compute(job, frames, &run);
            store_run(job, frames, &run, grid, RUN_LENGTH);
        }
    }
}

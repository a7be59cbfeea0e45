// The filter method for a group: see filter.cl. A tile is one band. Each work-item sums a run of one line down; then
// each sums all the lines of one column across, working out the weights as it goes.
//
// Without LONG_FILTERS, a filter has one block each way and one part. That kernel has far less to set up.
#include "filter.cl"

#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE)

// A layer's span has SPAN_RUNS runs, each of this many pixels.
#define SPAN_RUNS 32
#define RUN_OF(channels) ((channels) == 1 ? 16 : (channels) == 2 ? 8 : 4)
#define SPAN_OF(channels) (SPAN_RUNS * RUN_OF(channels))
// Four floats after each line put the lines in different banks.
#define BLENDED_PITCH (SPAN_OF(1) + 4)
#define FILTERED_PITCH (FILTERED_COLUMNS + 4)
// The lines, and for long filters the sums of the weights across.
#define FILTERED_FLOATS ((BAND_LINES + LONG_FILTERS) * FILTERED_PITCH)
// The taps down; and later the sums of blocks across, each with its weights' sum.
#define STAGING_FLOATS (LONG_FILTERS ? (BAND_LINES + 1) * MOST_BLOCK_SUMS : 2 * BAND_LINES * DOWN_BLOCK)
#define BELL_FLOATS (BLURS ? 264 : 0)
#define LOCAL_FLOATS (BAND_LINES * BLENDED_PITCH + FILTERED_FLOATS + STAGING_FLOATS + 5 * BAND_LINES + BELL_FLOATS)

typedef struct {
    int left;
    int top;
    int width;
    local float* blended;
    local float* filtered;
    local float* staging;
    local float* line_totals;  // The sums of the weights down.
    local float* row_scales;   // Their reciprocals, for each layer.
    local float* bell;         // The blur's weights across, from its middle.
} Band;

// Writes the weights and source rows of `count` taps of every line, from `first`. A part's last taps may not exist.
INLINE void list_taps_down(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int first, int count) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    JOB_SPACE const Axis* const down = &filter->down;
    ROLLED for (int task = ITEM; task < count * BAND_LINES; task += GROUP_SIZE) {
        const int line = task & (BAND_LINES - 1);
        const int tap = (line >> (3 - PART_SHIFT(job, grid))) * part_length(job, grid, down) + first + (task >> 3);
        const bool exists = !LONG_FILTERS || tap < ALL_TAPS(down);
        float gap;
        const int top = first_tap(down, band->top + (line & (BAND_ROWS(job, grid) - 1)), &gap);
        const float weight = exists ? tap_weight(down, (int8)(top), (float8)(gap), (int8)(tap)).s0 : 0.0f;
        const int row = within_edges(down, top - BLUR_REACH(down) + (exists ? tap : 0));
        ((local float2*)band->staging)[task] = (float2)(weight * WEIGHT_SCALE, as_float(SOURCE_ROW(job, filter, row)));
    }
}

// The sums of a run from `x` over the listed taps of its line. It gives the weights' sum.
INLINE float sum_run(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, local const float2* taps,
                     int count, int x, float16* sums) {
    const int length = RUN_OF(CHANNEL_COUNT(grid, layer));
    const int row_samples = FILTER_OF(job, grid, layer)->row_samples;
    local const float2* const end = taps + count * BAND_LINES;
    float total = 0.0f;
#define ADD_TAP(index, columns, access)                                                                                     \
    {                                                                                                                       \
        const float2 tap = taps[(index) * BAND_LINES];                                                                      \
        total = fma(tap.x, 1 / WEIGHT_SCALE, total);                                                                        \
        add_layer(job, frames, grid, layer, columns, (int16)(as_int(tap.y)), length, access, (float16)(tap.x), false, sums); \
    }
    if (x + length <= row_samples && loads_whole(job, frames, grid, layer, x, length, WIDEST_ACCESS)) {
        // Several rows at a time, so that their loads are all under way before the first is needed.
        ROLLED for (; taps + (ROWS_IN_FLIGHT - 1) * BAND_LINES < end; taps += ROWS_IN_FLIGHT * BAND_LINES) {
            UNROLLED for (int i = 0; i < ROWS_IN_FLIGHT; ++i) ADD_TAP(i, (int16)(x), WIDEST_ACCESS)
        }
        if (ROWS_IN_FLIGHT > 2 && taps + BAND_LINES < end) {
            ROLLED do {
                ADD_TAP(0, (int16)(x), WIDEST_ACCESS)
                ADD_TAP(1, (int16)(x), WIDEST_ACCESS)
                taps += 2 * BAND_LINES;
            } while (ROWS_IN_FLIGHT > 4 && taps + BAND_LINES < end);
        }
        if (ROWS_IN_FLIGHT > 1 && taps < end) ADD_TAP(0, (int16)(x), WIDEST_ACCESS)
    } else {
        ROLLED for (; taps < end; taps += BAND_LINES) {
            ADD_TAP(0, min(kept_in_place(x) + LANE_NUMBERS, row_samples - 1), SCATTERED)
        }
    }
    return total;
}

// Adds the listed taps to `blended`, for the source's samples from `start`, a multiple of the run, to `last`. Thirty-two
// work-items take eight runs of four lines, in an order that writes to every bank at once.
INLINE void sum_down(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Band* band, int start,
                     int last, int count, bool is_first) {
    const int channels = CHANNEL_COUNT(grid, layer);
    const int length = RUN_OF(channels);
    const int fours = length / 4;
    ROLLED for (uint task = ITEM; task < SPAN_RUNS * BAND_LINES; task += GROUP_SIZE) {
        const int line = task % fours + task % 32 / (8 * fours) * fours + (task >> 3 & 4);
        const int column = (task / fours % 8 + task / 64 * 8) * length;
        if (start + column > last) break;
        float16 sums[MOST_CHANNELS] = NO_SUMS;
        const float total = sum_run(job, frames, grid, layer, (local const float2*)band->staging + line, count, start + column, sums);
        if (column == 0 && LONG_FILTERS) band->line_totals[line] = is_first ? total : band->line_totals[line] + total;
        if (column == 0 && !LONG_FILTERS) band->row_scales[layer * BAND_LINES + line] = reciprocal((float8)(total)).s0 * SUM_SCALE;

        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
            if (!HAS_COMPONENT(grid, layer, c)) continue;
            local float4* const own = (local float4*)(band->blended + line * BLENDED_PITCH + LAYER_SLOT(grid, layer, c) * SPAN_OF(channels) + column);
            const float4 pieces[4] = {sums[c].s0123, sums[c].s4567, sums[c].s89ab, sums[c].scdef};
            UNROLLED for (int i = 0; i < fours; ++i) own[i] = is_first ? pieces[i] : own[i] + pieces[i];
        }
        if (GROUP_SIZE >= SPAN_RUNS * BAND_LINES) break;
    }
}

INLINE float8 read_column(local const float* column, int pitch) {
    float lines[BAND_LINES];
    UNROLLED for (int i = 0; i < BAND_LINES; ++i) lines[i] = column[i * pitch];
    return vload8(0, lines);
}

INLINE void write_column(local float* column, int pitch, float8 sum) {
    float lines[BAND_LINES];
    vstore8(sum, 0, lines);
    UNROLLED for (int i = 0; i < BAND_LINES; ++i) column[i * pitch] = lines[i];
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

// Adds `count` taps of one column from `tap` to each channel's sum, and gives the weights' sum. `blended` starts at the
// source's sample `start`.
INLINE float sum_across(JOB_SPACE const Axis* axis, int channels, const Band* band, int start, int column, int tap,
                        int count, float8* sums) {
    float gap;
    const int first = first_tap(axis, column, &gap);
    int index = first - BLUR_REACH(axis) + tap;
    const int end = index + count;
    float place = (float)tap;
    float total = 0.0f;
#define SUM_TAP(weight_of_tap, sample)                                                                             \
    {                                                                                                              \
        const float weight = weight_of_tap;                                                                        \
        local const float* const source = band->blended + ((sample) - start);                                      \
        total += weight;                                                                                           \
        UNROLLED for (int slot = 0; slot < channels; ++slot) {                                                     \
            sums[slot] = fma((float8)(weight), read_column(source + slot * SPAN_OF(channels), BLENDED_PITCH), sums[slot]); \
        }                                                                                                          \
        ++index;                                                                                                   \
        place += 1.0f;                                                                                             \
    }
#define WEIGHT_OF(shape) shape_weight(axis, shape, (float8)(gap), (float8)(place)).s0
#if BLURS
    const bool is_usual = axis->taps == 1 && first >= axis->blurred_lowest && first <= axis->blurred_highest;
#define USUAL_WEIGHT band->bell[max(index - first, first - index)]
#define ANY_WEIGHT blurred_weight(axis, band->bell, first, gap, index)
#else
    const bool is_usual = axis->shape == USUAL_SHAPE;
#define USUAL_WEIGHT WEIGHT_OF(USUAL_SHAPE)
#define ANY_WEIGHT weighed_for_edges(axis, (float8)(WEIGHT_OF(axis->shape)), (int8)(index)).s0
#endif
    if (is_usual && index >= axis->lowest && end - 1 <= axis->highest) {
        ROLLED while (index + 1 < end) {
            SUM_TAP(USUAL_WEIGHT, index)
            SUM_TAP(USUAL_WEIGHT, index)
        }
        if (index < end) SUM_TAP(USUAL_WEIGHT, index)
    } else {
        ROLLED do SUM_TAP(ANY_WEIGHT, within_edges(axis, index)) while (index < end);
    }
    return total;
}

#define NO_LINES {(float8)(0.0f), (float8)(0.0f), (float8)(0.0f), (float8)(0.0f)}
#define FILTERED_AT(band, grid, layer, slot, column) ((band)->filtered + (GRID_SLOT(grid, layer, 0) + (slot)) * SLOT_COLUMNS(grid) + (column))

#if LONG_FILTERS

// Adds `count` taps from `first` to `filtered`, and completes it after the last. With several blocks, a first round makes
// their sums side by side, and a second adds them up.
INLINE void filter_across(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int start, int first, int count) {
    JOB_SPACE const Axis* const across = &FILTER_OF(job, grid, layer)->across;
    const int channels = CHANNEL_COUNT(grid, layer);
    const int blocks = (count - 1) / across->block + 1;
    ROLLED for (int round = blocks > 1 ? 0 : 1; round < 2; ++round) {
        ROLLED for (int task = ITEM; task < (round == 0 ? band->width * blocks : band->width); task += GROUP_SIZE) {
            const int block = task / band->width;
            const int column = task - block * band->width;
            float8 sums[MOST_CHANNELS] = NO_LINES;
            float total = 0.0f;
            if (round == 0 || blocks == 1) {
                const int skipped = block * across->block;
                total = sum_across(across, channels, band, start, band->left + column, first + skipped, min((int)across->block, count - skipped), sums);
            }
            UNROLLED for (int slot = 0; slot < channels; ++slot) {
                local float* const staged = band->staging + task * channels + slot;
                local float* const result = FILTERED_AT(band, grid, layer, slot, column);
                float8 sum = sums[slot];
                float all = total;
#define ADD_COLUMN(column, pitch)          \
    sum += read_column(column, pitch); \
    all += (column)[BAND_LINES * (pitch)];
                if (round == 1 && first > 0) {
                    ADD_COLUMN(result, FILTERED_PITCH)
                }
                _Pragma("unroll 4") for (int i = 0; round == 1 && blocks > 1 && i < blocks; ++i) {
                    ADD_COLUMN(staged + i * band->width * channels, MOST_BLOCK_SUMS)
                }
                if (round == 1 && first + count == ALL_TAPS(across)) sum = folded(sum, PART_SHIFT(job, grid)) * reciprocal((float8)(all)).s0;
                local float* const own = round == 0 ? staged : result;
                const int pitch = round == 0 ? MOST_BLOCK_SUMS : FILTERED_PITCH;
                write_column(own, pitch, sum);
                own[BAND_LINES * pitch] = all;
            }
        }
        SYNCHRONISE();
    }
}

#else

INLINE void filter_across(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int start, int first, int count) {
    const int channels = CHANNEL_COUNT(grid, layer);
    ROLLED for (int column = ITEM; column < band->width; column += GROUP_SIZE) {
        float8 sums[MOST_CHANNELS] = NO_LINES;
        const float total = sum_across(&FILTER_OF(job, grid, layer)->across, channels, band, start, band->left + column, 0, count, sums);
        UNROLLED for (int slot = 0; slot < channels; ++slot) {
            write_column(FILTERED_AT(band, grid, layer, slot, column), FILTERED_PITCH, sums[slot] * reciprocal((float8)(total)).s0);
        }
    }
}

#endif

// The barrier after its list of taps also ends the layer before.
INLINE void filter_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Band* band) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    const int taps_down = part_length(job, grid, &filter->down);
    int first = 0;
    ROLLED do {
        const int count = LONG_FILTERS ? chunk_length(&filter->across, first) : ALL_TAPS(&filter->across);
        const int2 span = chunk_span(&filter->across, band->left, band->width, first, count);
        const int start = span.x & -RUN_OF(CHANNEL_COUNT(grid, layer));
        int tap = 0;
        ROLLED do {
            const int listed = LONG_FILTERS ? min(taps_down - tap, DOWN_BLOCK) : taps_down;
            list_taps_down(job, grid, layer, band, tap, listed);
            SYNCHRONISE();
            ROLLED for (int i = ITEM; BLURS && i <= filter->across.blur_reach + 1; i += GROUP_SIZE) {
                band->bell[i] = bell(&filter->across, (int8)(i)).s0;
            }
            sum_down(job, frames, grid, layer, band, start, span.y, listed, tap == 0);
            SYNCHRONISE();
            tap += DOWN_BLOCK;
        } while (LONG_FILTERS && tap < taps_down);
        if (LONG_FILTERS && ITEM == GROUP_SIZE - 1) {
            vstore8(reciprocal(folded(vload8(0, band->line_totals), PART_SHIFT(job, grid))) * SUM_SCALE, layer, band->row_scales);
        }
        filter_across(job, grid, layer, band, start, first, count);
        first += count;
    } while (LONG_FILTERS && first < ALL_TAPS(&filter->across));
}

// The run from (column, row) of the band: across it, or down it if the output is transposed.
INLINE void take_filtered(const Band* band, int grid, int layer, int column, int row, Run* run) {
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
        local const float* const first = FILTERED_AT(band, grid, layer, LAYER_SLOT(grid, layer, c), column) + row * FILTERED_PITCH;
        local const float* const scales = band->row_scales + layer * BAND_LINES + row;
        local const float4* const fours = (local const float4*)first;
        channels[c] = TRANSPOSES ? read_column(first, FILTERED_PITCH) * read_column(scales, 1)
                                 : (float8)(fours[0], fours[RUN_LENGTH / 8]) * *scales;
    }
    take_layer(run, grid, layer, channels);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top, local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int height = min(BAND_ROWS(job, grid), own->height - top);
    Band band;
    band.left = left;
    band.top = top;
    band.width = min(own->tile_width, own->width - left);
    band.blended = memory;
    band.filtered = band.blended + BAND_LINES * BLENDED_PITCH;
    band.staging = band.filtered + FILTERED_FLOATS;
    band.line_totals = band.staging + STAGING_FLOATS;
    band.row_scales = band.line_totals + BAND_LINES;
    band.bell = band.row_scales + 4 * BAND_LINES;

    if (shows_picture(job, grid, left, band.width, top, height)) {
#define FILTER_LAYER(layer) \
    if (IS_USED(grid, layer)) filter_layer(job, frames, grid, layer, &band);
        EACH_LAYER(FILTER_LAYER)
        SYNCHRONISE();
    }

    ROLLED for (int task = ITEM;; task += GROUP_SIZE) {
        const int column = TRANSPOSES ? task : (task >> 3) * RUN_LENGTH;
        const int row = TRANSPOSES ? 0 : task & 7;
        if (column >= band.width || row >= height) break;
        Run run;
        start_run(&run, grid, TRANSPOSES ? top : left + column, TRANSPOSES ? left + column : top + row, RUN_LENGTH,
                  TRANSPOSES ? height : min(RUN_LENGTH, band.width - column));
#define TAKE_FILTERED(layer) \
    if (IS_USED(grid, layer)) take_filtered(&band, grid, layer, column, row, &run);
        EACH_LAYER(TAKE_FILTERED)
        compute(job, frames, &run);
        store_run(job, frames, &run, grid, RUN_LENGTH);
    }
}

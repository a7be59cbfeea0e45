// The second half of filter_lanes.cl: from a band's `blended` lines to its `filtered` ones.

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

INLINE void add_tap(int channels, float weight, local const float* column, float8* sums, float* total) {
    *total += weight;
    UNROLLED for (int slot = 0; slot < channels; ++slot) {
        sums[slot] = fma((float8)(weight), read_column(column + slot * SPAN_OF(channels), BLENDED_PITCH), sums[slot]);
    }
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
#define WEIGHT_OF(shape, tap) shape_weight(axis, shape, (float8)(gap), (float8)(tap)).s0
#if BLURS
    const bool is_usual = axis->taps == 1 && first >= axis->blurred_lowest && first <= axis->blurred_highest;
#define ANY_WEIGHT blurred_weight(axis, band->bell, first, gap, index)
#else
    const bool is_usual = axis->shape == USUAL_SHAPE;
#define ANY_WEIGHT weighed_for_edges(axis, (float8)(WEIGHT_OF(axis->shape, place)), (int8)(index)).s0
#endif
#define SUM_USUAL_TAPS(taps)                                                                             \
    {                                                                                                    \
        UNROLLED for (int i = 0; i < taps; ++i) {                                                        \
            add_tap(channels, BLURS ? band->bell[index - first + i] : WEIGHT_OF(USUAL_SHAPE, place + i), \
                    band->blended + (index - start) + i, sums, &total);                                  \
        }                                                                                                \
        index += taps;                                                                                   \
        place += taps;                                                                                   \
    }
    ROLLED while (true) {
        const int usual_end = is_usual & (index >= axis->lowest) ? min(end, axis->highest + 1) : index;
        ROLLED while (index + 3 <= usual_end) SUM_USUAL_TAPS(3)
        ROLLED while (index < usual_end) SUM_USUAL_TAPS(1)
        if (index == end) break;
        add_tap(channels, ANY_WEIGHT, band->blended + (within_edges(axis, index) - start), sums, &total);
        place += 1.0f;
        ++index;
    }
    return total;
}

#define NO_LINES {(float8)(0.0f), (float8)(0.0f), (float8)(0.0f), (float8)(0.0f)}
#define FILTERED_AT(band, grid, layer, slot, column) \
    ((band)->filtered + (GRID_SLOT(grid, layer, 0) + (slot)) * SLOT_COLUMNS(grid) + (column))

#if LONG_FILTERS

// Adds `count` taps from `first` to `filtered`, and completes it after the last. With several blocks, a first round
// makes their sums side by side, and a second adds them up.
INLINE void filter_across(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int start, int first,
                          int count) {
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
                total = sum_across(across, channels, band, start, band->left + column, first + skipped,
                                   min((int)across->block, count - skipped), sums);
            }
            UNROLLED for (int slot = 0; slot < channels; ++slot) {
                local float* const staged = band->staging + task * channels + slot;
                local float* const result = FILTERED_AT(band, grid, layer, slot, column);
                float8 sum = sums[slot];
                float all = total;
#define ADD_COLUMN(column, pitch)      \
    sum += read_column(column, pitch); \
    all += (column)[BAND_LINES * (pitch)];
                if (round == 1 && first > 0) {
                    ADD_COLUMN(result, FILTERED_PITCH)
                }
                _Pragma("unroll 4") for (int i = 0; round == 1 && blocks > 1 && i < blocks; ++i) {
                    ADD_COLUMN(staged + i * band->width * channels, MOST_BLOCK_SUMS)
                }
                if (round == 1 && first + count == ALL_TAPS(across))
                    sum = folded(sum, PART_SHIFT(job, grid)) * reciprocal((float8)(all)).s0;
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

INLINE void filter_across(JOB_SPACE const Job* job, int grid, int layer, const Band* band, int start, int first,
                          int count) {
    const int channels = CHANNEL_COUNT(grid, layer);
    ROLLED for (int column = ITEM; column < band->width; column += GROUP_SIZE) {
        float8 sums[MOST_CHANNELS] = NO_LINES;
        const float total = sum_across(&FILTER_OF(job, grid, layer)->across, channels, band, start, band->left + column,
                                       0, count, sums);
        UNROLLED for (int slot = 0; slot < channels; ++slot) {
            write_column(FILTERED_AT(band, grid, layer, slot, column), FILTERED_PITCH,
                         sums[slot] * reciprocal((float8)(total)).s0);
        }
    }
}

#endif

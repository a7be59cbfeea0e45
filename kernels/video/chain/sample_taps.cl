// Filters one layer of the source around the places of a run.
//
// A border's rule holds at the edges of the picture, which may be a region. Beyond the frame, and beyond a filled
// border, there is nothing: the grid's first layer tells how much of its filter that was, and `cover` blends the fill
// in.

#define IS_COVERING(grid, layer) ((layer) == 0 || !IS_USED(grid, 0))

// Tells the compiler where all of a run's lanes read one row.
#define ROWS_OF(rows) (FITS_REGION && SOURCE_SWAPS == TRANSPOSES ? (int8)((rows).s0) : (rows))

// A layer along one of the source's axes, in its own samples.
typedef struct {
    float slope;  // From a place to an index.
    float origin;
    int lowest;  // Those of the picture.
    int highest;
    int low;  // Those that are read.
    int high;
    int last;
    float width;  // Of the filter, as a multiple of its shape's.
} Line;

INLINE void start_line(JOB_SPACE const Job* job, const View* view, int grid, int layer, int axis, Line* line) {
    JOB_SPACE const Filter* const filter = FILTER_OF(job, grid, layer);
    JOB_SPACE const LayerAxis* const own = &filter->axes[axis];
    const int shift = layer == 0 ? 0 : axis == 0 ? IN_SHIFT_X : IN_SHIFT_Y;
    const int field_shift = axis == 0 ? 0 : job->source_row_step - 1;
    const int before = axis == 0 ? 0 : field_shift - filter->first_row;
    line->slope = (HAS_PERIOD ? 1.0f : job->sampler.direction[axis]) * own->per_pitch;
    line->origin = ((HAS_PERIOD ? 0.0f : view->edge[axis]) - own->first) * own->per_pitch;
    // On the border of two, the nearest is the later one, as the picture has them.
    if (SHAPE == NEAREST_SHAPE) line->origin = fma(job->sampler.direction[axis], 0x1p-10f, line->origin);
    line->last = own->last;
    line->lowest = min((view->first_pixel[axis] + before) >> field_shift >> shift, own->last);
    line->highest = max((((view->end_pixel[axis] + before) >> field_shift) - 1) >> shift, max(line->lowest, 0));
    if (view->end_pixel[axis] <= (axis == 0 ? job->source_width : job->source_height))
        line->highest = min(line->highest, own->last);
    line->low = BORDER == FILLED_BORDER ? max(line->lowest, 0) : 0;
    line->high = BORDER == FILLED_BORDER ? min(line->highest, own->last) : own->last;
    line->width = 1.0f;
    if (FITS_REGION && WIDENS) {
        const int side = OTHER_SIDE(axis);
        const float stride = view->scale[side] * fabs(job->sampler.axes[side].steps[grid]) * own->per_pitch;
        // A scale of 1 may be off in its last bit.
        line->width = SHAPE == BOX_SHAPE ? max(stride, 0x1p-10f) : stride > 1.0f + 0x1p-20f ? stride : 1.0f;
    }
}

INLINE float8 between(float8 values, float lowest, float highest) {
    return at_most(at_least(values, (float8)(lowest)), (float8)(highest));
}

// Whether `sum_two_taps` serves. It goes by nothing that differs between devices.
INLINE bool takes_two_taps(int grid, int layer, const Line* lines) {
    return SHAPE == TRIANGLE_SHAPE && BORDER != WRAPPED_BORDER && !IN_FLOATS && !IS_MOSAIC &&
           !TAKES_MEAN_ALPHA(grid, layer) &&
           (lines[0].width == 1.0f) & (lines[1].width == 1.0f);
}

// Every border's rule but one is then a clamp. The second tap may have no weight.
INLINE void sum_two_taps(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Line* lines,
                         const float8* places, bool has_two_columns, Run* run) {
    int8 firsts[2];
    float8 shares[2];
    UNROLLED for (int axis = 0; axis < 2; ++axis) {
        const Line* const line = lines + axis;
        float8 index = mad8(places[axis], line->slope, line->origin);
        if (BORDER != FILLED_BORDER) index = between(index, (float)line->lowest, (float)line->highest);
        const bool may_leave = BORDER == FILLED_BORDER || TAKES_REGION;
        const float8 read = may_leave ? between(index, (float)line->low, (float)line->high) : index;
        if (may_leave && IS_COVERING(grid, layer)) run->coverage *= saturated(1.0f - fabs(index - read));
        const float8 rounded = at_most(read - 0.5f, (float8)((float)max(line->last - 1, 0))) + 1.5f * WHOLE_NUMBERS;
        firsts[axis] = as_int8(rounded) - as_int(1.5f * WHOLE_NUMBERS);
        shares[axis] = read - (rounded - 1.5f * WHOLE_NUMBERS);
    }
    const int8 rows = SOURCE_ROW(job, FILTER_OF(job, grid, layer), ROWS_OF(firsts[1]));

    float8 corners[MOST_CHANNELS][4];
    const uint row_step = lines[1].last > 0 ? job->source_row_step : 0;
#define LOAD_CORNERS(c)                                                                                                \
    if (c < IN_COMPONENTS && HAS_COMPONENT(grid, layer, c)) {                                                          \
        const ulong pitch = frames->source_pitches[IN_PLANE(c)];                                                       \
        uint8 bits[4];                                                                                                 \
        load_squares(frames->sources[IN_PLANE(c)], pitch, pitch * row_step, IN_OFFSET(c), IN_STEP(c), firsts[0], rows, \
                     RUN_LENGTH, has_two_columns, bits);                                                               \
        UNROLLED for (int i = 0; i < 4; ++i) corners[c][i] = sample_values((uint16)(bits[i], bits[i])).lo;             \
    }
    EACH_CHANNEL(LOAD_CORNERS)
    UNROLLED for (int i = 0; i < 4; ++i) {
        if (!IS_WEIGHED(grid, layer)) continue;
        corners[ALPHA][i] = at_least(corners[ALPHA][i], (float8)(job->least_alpha));
        UNROLLED for (int c = 0; c < ALPHA; ++c) {
            if (HAS_COMPONENT(grid, layer, c)) corners[c][i] *= corners[ALPHA][i];
        }
    }

    const float8 lower = shares[1] * WEIGHT_SCALE;
    const float8 upper = WEIGHT_SCALE - lower;
    const float8 right = shares[0] * SUM_SCALE;
    const float8 left = SUM_SCALE - right;
    float8 channels[MOST_CHANNELS];
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c)) continue;
        channels[c] = fma(right, fma(lower, corners[c][3], upper * corners[c][1]),
                          left * fma(lower, corners[c][2], upper * corners[c][0]));
    }
    take_layer(run, grid, layer, channels);
}

#define SHAPE_REACH \
    (SHAPE == NEAREST_SHAPE ? 0.5f : SHAPE == TRIANGLE_SHAPE ? 1.0f : SHAPE == LANCZOS_SHAPE ? 3.0f : 2.0f)

#define SHAPE_AREA (SHAPE == LANCZOS_SHAPE ? 0.997055f : 1.0f)

#if FITS_REGION && WIDENS
#define EACH_TAP ROLLED
#else
#define EACH_TAP UNROLLED_ON_GPU
#endif

// A filter along a Line, for each lane.
typedef struct {
    int8 first;
    float8 distance;  // Of the first tap.
    float unit;
    int count;
    bool is_cut;  // To the taps near the frame.
} Taps;

INLINE void start_taps(const Line* line, float8 places, Taps* taps) {
    const float8 index = between(mad8(places, line->slope, line->origin), -FURTHEST_PLACE, FURTHEST_PLACE);
    const float reach = SHAPE == BOX_SHAPE ? fma(line->width, 0.5f, 0.5f) : line->width * SHAPE_REACH;
    float8 first = floor(index - reach) + 1.0f;
    taps->count = (int)ceil(2.0f * reach);
    taps->unit = FITS_REGION && WIDENS ? reciprocal_of(line->width) : 1.0f;
    const int near = 2 * line->last + 16;
    taps->is_cut = FITS_REGION && WIDENS && taps->count > 2 * near + line->last &&
                   (line->lowest < 0 || line->highest > line->last);
    if (taps->is_cut) {
        first = at_least(first, (float8)((float)-near));
        taps->count = 2 * near + line->last;
    }
    taps->first = convert_int8(first);
    taps->distance = first - index;
}

INLINE int8 within_border(const Line* line, int8 index) {
    const int8 lowest = (int8)(line->lowest);
    const int8 highest = (int8)(line->highest);
    if (BORDER == FILLED_BORDER) return index;
    if (BORDER == WRAPPED_BORDER) {
        const int8 count = highest + 1 - lowest;
        UNROLLED for (int i = 0; i < 2; ++i) index += index < lowest ? count : index > highest ? -count : (int8)(0);
    } else if (BORDER != REPEATED_BORDER) {
        const int repeats = BORDER == MIRRORED_BORDER ? 1 : 0;
        index = max(index, 2 * lowest - repeats - index);
        index = min(index, 2 * highest + repeats - index);
        index = max(index, 2 * lowest - repeats - index);
    }
    return min(max(index, lowest), highest);
}

// Gives a tap's weight, and the sample to read for it. `whole` is its weight if the sample were there.
INLINE float8 take_tap(const Line* line, const Taps* taps, int tap, bool covers, int8* sample, float8* whole) {
    const float8 distance = taps->distance + (float)tap;
    const float8 x = distance * taps->unit;
    if (SHAPE == NEAREST_SHAPE) *whole = (float8)(1.0f);
    if (SHAPE == TRIANGLE_SHAPE) *whole = saturated(1.0f - fabs(x));
    if (SHAPE == CATMULL_ROM_SHAPE || SHAPE == SHARP_CUBIC_SHAPE)
        *whole = cubic(x, SHAPE == CATMULL_ROM_SHAPE ? -0.5f : -0.75f);
    if (SHAPE == LANCZOS_SHAPE) *whole = lanczos(between(x, -3.0f, 3.0f));
    if (SHAPE == BOX_SHAPE)
        *whole = between(fma(line->width, 0.5f, 0.5f) - fabs(distance), 0.0f, min(line->width, 1.0f));

    const int8 index = taps->first + tap;
    const int8 folded = within_border(line, index);
    // A sample beyond an ignored edge counts only where the filter has no other.
    if (IGNORES_BORDER) *whole = folded == index ? *whole : *whole * 0x1p-24f;
    *sample = BORDER == FILLED_BORDER || TAKES_REGION ? CLAMPED(int8, folded, line->low, line->high) : folded;
    return covers ? (*sample == folded ? *whole : (float8)(0.0f)) : *whole;
}

// Gives the reciprocal of the weights that were `found`, and takes their share of `total` into the coverage.
INLINE float8 per_weight(const Line* line, const Taps* taps, float8 found, float8 total, bool covers, Run* run) {
    const int8 has_some = fabs(found) > 0x1p-30f;
    if (taps->is_cut) total = (float8)(line->width * SHAPE_AREA);
    if (covers && any_lane(found != total, RUN_LENGTH))
        run->coverage *= found == total ? (float8)(1.0f) : has_some ? found * reciprocal(total) : (float8)(0.0f);
    return reciprocal(has_some ? found : (float8)(1.0f));
}

// Down each column of taps, and then across.
INLINE void sum_any_taps(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, const Line* lines,
                         const float8* places, Run* run) {
    const bool covers = IS_COVERING(grid, layer);
    Taps across;
    Taps down;
    start_taps(lines, places[0], &across);
    start_taps(lines + 1, places[1], &down);
    int8 columns;
    int8 rows;
    float8 whole;
    float8 found = (float8)(0.0f);
    float8 total = (float8)(0.0f);
    EACH_TAP for (int j = 0; j < down.count; ++j) {
        found += take_tap(lines + 1, &down, j, covers, &rows, &whole);
        total += whole;
    }
    const float8 row_scales = per_weight(lines + 1, &down, found, total, covers, run) * SUM_SCALE;
    if (!any_lane(run->coverage != 0.0f, RUN_LENGTH)) return;

    float8 channels[MOST_CHANNELS] = {(float8)(0.0f), (float8)(0.0f), (float8)(0.0f), (float8)(0.0f)};
    found = total = (float8)(0.0f);
    EACH_TAP for (int i = 0; i < across.count; ++i) {
        const float8 weight = take_tap(lines, &across, i, covers, &columns, &whole);
        found += weight;
        total += whole;
        if (FITS_REGION && WIDENS && !any_lane(weight != 0.0f, RUN_LENGTH)) continue;
        float16 sums[MOST_CHANNELS] = NO_SUMS;
        EACH_TAP for (int j = 0; j < down.count; ++j) {
            const float8 own = take_tap(lines + 1, &down, j, covers, &rows, &whole) * WEIGHT_SCALE;
            rows = SOURCE_ROW(job, FILTER_OF(job, grid, layer), ROWS_OF(rows));
            add_layer(job, frames, grid, layer, (int16)(columns, columns), (int16)(rows, rows), RUN_LENGTH, SCATTERED,
                      (float16)(own, own), false, sums);
        }
        UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) channels[c] = fma(weight, sums[c].lo, channels[c]);
    }
    const float8 scales = per_weight(lines, &across, found, total, covers, run) * row_scales;
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) channels[c] *= scales;
    take_layer(run, grid, layer, channels);
}

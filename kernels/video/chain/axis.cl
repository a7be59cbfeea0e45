// A filter along one axis: which source samples it takes, and their weights. The device works them out from an Axis, so
// no table depends on a size. A lane of a vector is an output sample.

// The first source sample that the filter of `sample` takes, before any blur. `gap` is how much of it the filter's
// start leaves ahead: above 0, and up to 1.
INLINE int first_tap_at(JOB_SPACE const Axis* axis, uint sample, float* gap) {
    const long start = (long)(axis->origin + (ulong)axis->step * sample);
    *gap = (float)~(uint)(start >> (FRACTION_BITS - 32)) * 0x1p-32f;
    return (int)(start >> FRACTION_BITS) + 1;
}

// A sample that is filled in later takes the taps of the nearest one that is shown.
INLINE int first_tap(JOB_SPACE const Axis* axis, int sample, float* gap) {
    const int first = first_tap_at(axis, FILLS ? min(max(sample, axis->first_shown), axis->last_shown) : sample, gap);
    // Wholly outside, a filter takes the same sample wherever it lies; the blur must reach that one's neighbours.
    return BLURS ? min(max(first, axis->blurred_lowest - axis->taps + 1), axis->blurred_highest) : first;
}

// With those of the blur, which start `BLUR_REACH` before the first tap.
#define BLUR_REACH(axis) (BLURS ? (axis)->blur_reach : 0)
#define ALL_TAPS(axis) ((axis)->taps + 2 * BLUR_REACH(axis))

// The sample that stands for `index`. `folds` counts the mirrors on the way, and is negative below the lowest sample.
INLINE int folded_within(JOB_SPACE const Axis* axis, int index, int* folds) {
    *folds = 0;
    if (axis->edges != MIRRORED_EDGES) return min(max(index, axis->lowest), axis->highest);
    const int direction = index < axis->lowest ? -1 : 1;
    ROLLED for (; index < axis->lowest || index > axis->highest; *folds += direction) {
        index = index < axis->lowest ? 2 * axis->lowest - 1 - index : 2 * axis->highest + 1 - index;
    }
    return index;
}

INLINE int within_edges(JOB_SPACE const Axis* axis, int index) {
    int folds;
    return folded_within(axis, index, &folds);
}

// The lowest and the highest of the samples that stand for those from `first` to `last`.
INLINE int2 span_within_edges(JOB_SPACE const Axis* axis, int first, int last) {
    if (first >= axis->lowest && last <= axis->highest) return (int2)(first, last);
    int first_folds;
    int last_folds;
    const int2 ends = (int2)(folded_within(axis, first, &first_folds), folded_within(axis, last, &last_folds));
    int2 span = (int2)(min(ends.x, ends.y), max(ends.x, ends.y));
    const int crossed = last_folds - first_folds;
    if (crossed > 1 || (crossed == 1 && (last_folds & 1) == 0)) span.x = axis->lowest;
    if (crossed > 1 || (crossed == 1 && (last_folds & 1) != 0)) span.y = axis->highest;
    return span;
}

// Keys's cubic with the slope `a` at 1.
INLINE float8 cubic(float8 distance, float a) {
    const float8 x = at_most(fabs(distance), (float8)(2.0f));
    const float8 near = fma(mad8(x, a + 2.0f, -a - 3.0f), x * x, (float8)(1.0f));
    const float8 far = mad8(x, a, -a) * ((x - 2.0f) * (x - 2.0f));
    return x < 1.0f ? near : far;
}

// sinc(x) sinc(x / 3), as its zeros times a fitted polynomial.
INLINE float8 lanczos(float8 distance) {
    const float8 square = distance * distance;
    float8 sum = mad8(square, -1.49003766e-08f, 8.19241342e-07f);
    sum = fma(sum, square, (float8)(-2.30394391e-05f));
    sum = fma(sum, square, (float8)(0.000440246371f));
    sum = fma(sum, square, (float8)(-0.00609211945f));
    sum = fma(sum, square, (float8)(0.0589302892f));
    sum = fma(sum, square, (float8)(-0.355480906f));
    sum = fma(sum, square, (float8)(1.0f));
    const float8 outer = saturated(mad8(square, -1.0f / 9, 1.0f));
    return fma(-square, sum, sum) * mad8(square, -0.25f, 1.0f) * (outer * outer);
}

// The weight of the filter's tap `tap`. A filter's weights have any sum.
INLINE float8 shape_weight(JOB_SPACE const Axis* axis, int shape, float8 gap, float8 tap) {
    if (shape == NEAREST_SHAPE) return (float8)(1.0f);
    if (shape == BOX_SHAPE) {
        const float8 zero = (float8)(0.0f);
        return at_least(at_most(tap + gap, (float8)(axis->unit)) - at_least(tap - 1.0f + gap, zero), zero);
    }
    const float8 distance = fma(tap, (float8)(axis->unit), (gap - axis->reach) * axis->unit);
    if (shape == TRIANGLE_SHAPE) return saturated(1.0f - fabs(distance));
    if (shape == LANCZOS_SHAPE) return lanczos(distance);
    return cubic(distance, shape == CATMULL_ROM_SHAPE ? -0.5f : -0.75f);
}

// A sample beyond an ignored edge counts only where the filter has no other.
INLINE float8 weighed_for_edges(JOB_SPACE const Axis* axis, float8 weight, int8 index) {
    if (axis->edges != IGNORED_EDGES) return weight;
    return ((index < axis->lowest) | (index > axis->highest)) ? weight * 0x1p-30f : weight;
}

INLINE float8 bell(JOB_SPACE const Axis* axis, int8 distance) {
    const int8 square = distance * distance;
    const float8 height = power_of_two(convert_float8(square) * axis->blur_exponent);
    return square <= axis->blur_reach * axis->blur_reach ? height : (float8)(0.0f);
}

// The weight of the source sample `first - BLUR_REACH + tap`, through the blur and the filter.
INLINE float8 tap_weight(JOB_SPACE const Axis* axis, int8 first, float8 gap, int8 tap) {
    const int8 index = first - BLUR_REACH(axis) + tap;
    if (!BLURS) return weighed_for_edges(axis, shape_weight(axis, axis->shape, gap, convert_float8(tap)), index);
    float8 sum = (float8)(0.0f);
    ROLLED for (int i = 0; i < axis->taps; ++i) {
        const int8 middle = CLAMPED(int8, first + i, axis->blurred_lowest, axis->blurred_highest);
        sum = fma(shape_weight(axis, axis->shape, gap, (float8)((float)i)), bell(axis, index - middle), sum);
    }
    return sum;
}

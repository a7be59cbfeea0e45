// Steps on R, G and B that change their light, in units of reference white. A curve is straight segments in a table, each
// a slope and an offset: src/video/light/curves.cpp makes it. Curves of a signal have equal segments, and those of light
// have equally many in each octave.

#define SIGNAL_STEPS 512
#define OCTAVE_BITS 5
#define LOWEST_LIGHT 0x1p-40f
#define HIGHEST_LIGHT 0x1p6f

INLINE float8 on_segments(global const float* curves, uint8 segments, float8 x) {
    float8 slopes;
    float8 offsets;
    look_up_pairs(curves, segments, &slopes, &offsets);
    return fma(slopes, x, offsets);
}

// The table has the light's square root.
INLINE float8 light_at(global const float* curves, float curve, float8 signal) {
    const float8 x = saturated(signal);
    const float8 root = on_segments(curves, as_uint8(mad8(x, SIGNAL_STEPS, WHOLE_NUMBERS + curve)) - as_uint(WHOLE_NUMBERS), x);
    return root * root;
}

INLINE float8 curve_of_light(global const float* curves, float curve, float8 light, float highest) {
    const float8 x = at_most(at_least(light, (float8)(LOWEST_LIGHT)), (float8)(highest));
    const int shift = 23 - OCTAVE_BITS;
    return on_segments(curves, (as_uint8(x) >> shift) + ((uint)curve - (as_uint(LOWEST_LIGHT) >> shift)), x);
}

INLINE float8 luminance_of(const Run* run, NUMBERS shares) {
    return fma(run->x[2], (float8)(shares[2]), fma(run->x[1], (float8)(shares[1]), run->x[0] * shares[0]));
}

INLINE void scale_colour(Run* run, float8 gain) {
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] *= gain;
}

// `numbers` has the curve.
INLINE void signal_to_light(Run* run, NUMBERS numbers, global const float* curves) {
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = light_at(curves, numbers[0], run->x[c]);
}

// `numbers` has the curve, and the light of a signal of 1.
INLINE void light_to_signal(Run* run, NUMBERS numbers, global const float* curves) {
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = curve_of_light(curves, numbers[0], run->x[c], numbers[1]);
}

// Between HLG's scene and its display. `numbers` has the shares of luminance, and the curve of the gain.
INLINE void gain_by_luminance(Run* run, NUMBERS numbers, global const float* curves) {
    scale_colour(run, curve_of_light(curves, numbers[3], luminance_of(run, numbers), HIGHEST_LIGHT));
}

// Mixes a colour with the grey of its luminance, just until nothing is negative. `numbers` has the shares of luminance.
INLINE void fit_gamut(Run* run, NUMBERS numbers) {
    const float8 luminance = at_least(luminance_of(run, numbers), (float8)(LOWEST_LIGHT));
    const float8 least = at_most(at_most(run->x[0], run->x[1]), at_most(run->x[2], (float8)(0.0f)));
    const float8 grey_share = least * reciprocal(least - luminance);
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = fma(grey_share, luminance - run->x[c], run->x[c]);
}

// Takes the largest of R, G and B through the curve, and scales all three alike, which keeps the hue. `numbers` has PQ's
// two curves; the light at the knee; a scale and an offset from PQ's signal to the spline's parameter; and the spline's
// coefficients.
INLINE void tone_map(Run* run, NUMBERS numbers, global const float* curves) {
    const float8 largest = at_most(at_least(at_least(run->x[0], run->x[1]), run->x[2]), (float8)(0x1p100f));
    const float8 t = saturated(mad8(curve_of_light(curves, numbers[0], largest, HIGHEST_LIGHT), numbers[3], numbers[4]));
    const float8 signal = fma(fma(mad8(t, numbers[8], numbers[7]), t, (float8)(numbers[6])), t, (float8)(numbers[5]));
    const float8 gain = light_at(curves, numbers[1], signal) * reciprocal(largest);
    scale_colour(run, largest > numbers[2] ? gain : (float8)(1.0f));
}

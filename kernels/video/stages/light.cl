// Steps on R, G and B that change their light, in units of reference white. A curve is straight segments in a table,
// each a slope and an offset: src/video/light/curves.cpp makes it. Curves of a signal have equal segments, and those of
// light have equally many in each octave.

#define SIGNAL_STEPS 512
#define OCTAVE_BITS 5
#define TONE_TERMS 8

// NVIDIA's compiler would take four instructions for the address.
INLINE float2 element_at(global const float2* pairs, uint index) {
#ifdef RONDO_NVIDIA
    float slope;
    float offset;
    asm("{ .reg .u64 at; mad.wide.u32 at, %2, 8, %3; ld.global.nc.v2.f32 {%0, %1}, [at]; }"
        : "=f"(slope), "=f"(offset)
        : "r"(index), "l"(pairs));
    return (float2)(slope, offset);
#else
    return pairs[index];
#endif
}

// The segments count from `first`, which may lie before the table.
INLINE float8 on_segments(global const float* curves, long first, uint8 segments, float8 x) {
    global const float2* const pairs = (global const float2*)curves + first;
#define SEGMENT_AT(lane) element_at(pairs, segments.lane)
    const float16 both = (float16)(SEGMENT_AT(s0), SEGMENT_AT(s1), SEGMENT_AT(s2), SEGMENT_AT(s3), SEGMENT_AT(s4),
                                   SEGMENT_AT(s5), SEGMENT_AT(s6), SEGMENT_AT(s7));
    return fma(both.even, x, both.odd);
}

// The signal is from 0 to 1.
INLINE float8 root_of_light(global const float* curves, float curve, float8 signal) {
    return on_segments(curves, (int)curve - as_int(WHOLE_NUMBERS), as_uint8(mad8(signal, SIGNAL_STEPS, WHOLE_NUMBERS)),
                       signal);
}

// `numbers` has the curve, and the scale that takes the most light that it knows to 1.
INLINE float8 curve_of_light(global const float* curves, NUMBERS numbers, float8 light) {
    const float8 x = saturated(light * numbers[1]);
    return on_segments(curves, (uint)numbers[0], as_uint8(x) >> (23 - OCTAVE_BITS), x);
}

INLINE float8 luminance_of(const Run* run, NUMBERS shares) {
    return fma(run->x[2], (float8)(shares[2]), fma(run->x[1], (float8)(shares[1]), run->x[0] * shares[0]));
}

INLINE float8 largest_of(const float8* x) {
    return at_least(at_least(x[0], x[1]), x[2]);
}

INLINE void scale_colour(Run* run, float8 gain) {
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] *= gain;
}

// `numbers` has the curve.
INLINE void signal_to_light(Run* run, NUMBERS numbers, global const float* curves) {
    UNROLLED for (int c = 0; c < 3; ++c) {
        const float8 root = root_of_light(curves, numbers[0], saturated(run->x[c]));
        run->x[c] = root * root;
    }
}

INLINE void light_to_signal(Run* run, NUMBERS numbers, global const float* curves) {
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = curve_of_light(curves, numbers, run->x[c]);
}

// Between HLG's scene and its display. `numbers` has the gain's curve and scale, and the shares of luminance.
INLINE void gain_by_luminance(Run* run, NUMBERS numbers, global const float* curves) {
    scale_colour(run, curve_of_light(curves, numbers, luminance_of(run, numbers + 2)));
}

// The root of what a tone curve multiplies the light of a PQ signal by. `numbers` has a scale and an offset that take
// the signal to t, which is 0 at the knee and 1 at the peak; and the polynomial p, highest term first, for which the
// gain is (1 + t^2 p(t))^4.
INLINE float8 root_of_tone_gain(NUMBERS numbers, float8 signal) {
    const float8 t = saturated(mad8(signal, numbers[0], numbers[1]));
    float8 sum = mad8(t, numbers[2], numbers[3]);
    UNROLLED for (int i = 2; i < TONE_TERMS; ++i) sum = fma(sum, t, (float8)(numbers[2 + i]));
    const float8 fourth_root = fma(sum * t, t, (float8)(1.0f));
    return fourth_root * fourth_root;
}

// Takes the largest of R, G and B through the tone curve, and scales all three alike, which keeps the hue. `numbers`
// has the curve and scale of PQ's signal, and then the tone curve.
INLINE void tone_map(Run* run, NUMBERS numbers, global const float* curves) {
    const float8 root = root_of_tone_gain(numbers + 2, curve_of_light(curves, numbers, largest_of(run->x)));
    scale_colour(run, root * root);
}

// `signal_to_light` and `tone_map` in one, for PQ. `numbers` has the curve of its light, and then the tone curve.
INLINE void pq_to_tone_mapped_light(Run* run, NUMBERS numbers, global const float* curves) {
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = saturated(run->x[c]);
    const float8 gain = root_of_tone_gain(numbers + 1, largest_of(run->x));
    UNROLLED for (int c = 0; c < 3; ++c) {
        const float8 root = root_of_light(curves, numbers[0], run->x[c]) * gain;
        run->x[c] = root * root;
    }
}

// Mixes a colour with the grey of its luminance, just until nothing is negative, and then dims it just until nothing is
// above the peak. `numbers` has the peak, and the shares of luminance.
INLINE void fit_gamut(Run* run, NUMBERS numbers) {
    // Most runs have nothing to fit, and what fits is not changed.
    const int8 signs = as_int8(run->x[0]) | as_int8(run->x[1]) | as_int8(run->x[2]);
    if (any_lane(signs, run->length)) {
        const float8 luminance = at_least(luminance_of(run, numbers + 1), (float8)(0x1p-100f));
        const float8 least = at_most(at_most(run->x[0], run->x[1]), at_most(run->x[2], (float8)(0.0f)));
        const float8 grey_share = least * reciprocal(least - luminance);
        UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = fma(grey_share, luminance - run->x[c], run->x[c]);
    }
    const float8 largest = largest_of(run->x);
    if (any_lane(as_int8(numbers[0] - largest), run->length)) {
        scale_colour(run, largest > numbers[0] ? numbers[0] * reciprocal(largest) : (float8)(1.0f));
    }
}

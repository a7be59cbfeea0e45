// Functions made of sums, products and `fma` alone, which round alike on every device. Division, `exp2` and `pow` do
// not.

#include "video/inlining.cl"

// 2^23: the floats from here on are the integers, in their low bits. Adding it is quicker than a conversion.
#define WHOLE_NUMBERS 8388608.0f

INLINE float8 mad8(float8 a, float b, float c) {
    return fma(a, (float8)(b), (float8)(c));
}

// These two give `limit` for a NaN.
INLINE float8 at_least(float8 values, float8 limit) {
#ifdef RONDO_NVIDIA
    return fmax(values, limit);
#else
    return values > limit ? values : limit;
#endif
}

INLINE float8 at_most(float8 values, float8 limit) {
#ifdef RONDO_NVIDIA
    return fmin(values, limit);
#else
    return values < limit ? values : limit;
#endif
}

// From 0 to 1, and 0 for NaN.
INLINE float8 saturated(float8 values) {
#ifdef RONDO_NVIDIA
    float lanes[8];
    vstore8(values, 0, lanes);
    UNROLLED for (int i = 0; i < 8; ++i) asm("cvt.sat.f32.f32 %0, %1;" : "=f"(lanes[i]) : "f"(lanes[i]));
    return vload8(0, lanes);
#else
    return at_most(at_least(values, (float8)(0.0f)), (float8)(1.0f));
#endif
}

// For magnitudes from 2^-120 to 2^120; within a unit in the last place, and exact for a power of two.
INLINE float8 reciprocal(float8 values) {
    float8 guess = as_float8(0x7EF311C7u - as_uint8(values));
    UNROLLED for (int i = 0; i < 3; ++i) guess = fma(guess, fma(-values, guess, (float8)(1.0f)), guess);
    return guess;
}

// Of normal, positive values; within two units in the last place.
INLINE float8 square_root(float8 values) {
    float8 guess = as_float8(0x5F375A86u - (as_uint8(values) >> 1));
    UNROLLED for (int i = 0; i < 3; ++i) guess = fma(0.5f * guess, fma(-values * guess, guess, (float8)(1.0f)), guess);
    return values * guess;
}

// Exponents beyond 100 either way count as that.
INLINE float8 power_of_two(float8 exponents) {
    const float8 x = at_most(at_least(exponents, (float8)(-100.0f)), (float8)(100.0f));
    const float8 whole = x + 1.5f * WHOLE_NUMBERS;
    const float8 rest = x - (whole - 1.5f * WHOLE_NUMBERS);
    float8 sum = mad8(rest, 0.00132647265f, 0.00967151219f);
    sum = fma(sum, rest, (float8)(0.0555073374f));
    sum = fma(sum, rest, (float8)(0.240222421f));
    sum = fma(sum, rest, (float8)(0.693146978f));
    return as_float8(as_uint8(fma(sum, rest, (float8)(1.0f))) + (as_uint8(whole) << 23));
}

// Of normal, positive values.
INLINE float8 binary_logarithm(float8 values) {
    const int8 exponent = (as_int8(values) - as_int(M_SQRT1_2_F)) >> 23;
    const float8 rest = as_float8(as_uint8(values) - (as_uint8(exponent) << 23)) - 1.0f;
    float8 sum = mad8(rest, 0.170632079f, -0.272696704f);
    sum = fma(sum, rest, (float8)(0.297262814f));
    sum = fma(sum, rest, (float8)(-0.358961982f));
    sum = fma(sum, rest, (float8)(0.480465027f));
    sum = fma(sum, rest, (float8)(-0.721375869f));
    sum = fma(sum, rest, (float8)(1.44269973f));
    return fma(sum, rest, convert_float8(exponent));
}

// Whether one of the first `length` lanes is negative, as those of a true comparison are. PoCL's `any` is far slower.
INLINE bool any_lane(int8 lanes, int length) {
    const int4 four = length > 4 ? lanes.lo | lanes.hi : lanes.lo;
    const int2 two = length > 2 ? four.lo | four.hi : four.lo;
    return (length > 1 ? two.x | two.y : two.x) < 0;
}

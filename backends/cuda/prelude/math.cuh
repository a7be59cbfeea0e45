// The mathematical and common functions that CUDA lacks or defines otherwise, for one lane. The rest are CUDA's own,
// whose error bounds lie within OpenCL's.

template <class T>
__forceinline__ T cl_not_a_number() {
    return T(__int_as_float(0x7FC00000));
}

template <class U>
__forceinline__ auto cl_nan(U code) {
    if constexpr (sizeof(U) == 2) {
        return f16{u16(code | 0x7E00)};
    } else if constexpr (sizeof(U) == 4) {
        return cl_as<f32>(code | 0x7FC00000U);
    } else {
        return cl_as<f64>(code | 0x7FF8000000000000ULL);
    }
}

// Dividing, unlike multiplying by the inverse, gives exact quarters.
template <class T>
__forceinline__ T cl_acospi(T x) {
    return acos(x) / cl_pi<T>();
}

template <class T>
__forceinline__ T cl_asinpi(T x) {
    return asin(x) / cl_pi<T>();
}

template <class T>
__forceinline__ T cl_atanpi(T x) {
    return atan(x) / cl_pi<T>();
}

template <class T>
__forceinline__ T cl_atan2pi(T y, T x) {
    return atan2(y, x) / cl_pi<T>();
}

template <class T>
__forceinline__ T cl_sinpi(T x) {
    const T result = sinpi(x);
    return result == 0 ? copysign(T(0), x) : result;
}

template <class T>
__forceinline__ T cl_cospi(T x) {
    const T result = cospi(x);
    return result == 0 ? T(0) : result;
}

template <class T>
__forceinline__ T cl_tanpi(T x) {
    return cl_sinpi(x) / cl_cospi(x);
}

template <class T>
__forceinline__ T cl_sincos(T x, T* cosine) {
    if constexpr (cl_same<T, f16>) {
        *cosine = cl_convert<f16, rte>(cosf(cl_from_half(x)));
        return cl_convert<f16, rte>(sinf(cl_from_half(x)));
    } else {
        T sine;
        sincos(x, &sine, cosine);
        return sine;
    }
}

template <class T>
__forceinline__ T cl_fma(T x, T y, T z) {
    if constexpr (cl_same<T, f16>) {
        asm("fma.rn.f16 %0, %0, %1, %2;" : "+h"(x.bits) : "h"(y.bits), "h"(z.bits));
        return x;
    } else {
        return fma(x, y, z);
    }
}

template <class T>
__forceinline__ T cl_mad(T x, T y, T z) {
    return cl_fma(x, y, z);
}

template <class T>
__forceinline__ T cl_fract(T x, T* whole) {
    if constexpr (cl_same<T, f16>) {
        f32 wide_whole;
        const f32 fraction = cl_fract(cl_from_half(x), &wide_whole);
        *whole = cl_convert<f16, rte>(wide_whole);
        return cl_convert<f16, rte>(fraction > 0x1.ffcp-1f ? 0x1.ffcp-1f : fraction);
    } else {
        const T below_one = sizeof(T) == 4 ? T(0x1.fffffep-1) : T(0x1.fffffffffffffp-1);
        const T below = floor(x);
        *whole = below;
        if (x == 0 || isinf(x)) return copysign(T(0), x);
        return x != x ? x : fmin(x - below, below_one);
    }
}

template <class T>
__forceinline__ T cl_modf(T x, T* whole) {
    if constexpr (cl_same<T, f16>) {
        f32 wide_whole;
        const f32 fraction = cl_modf(cl_from_half(x), &wide_whole);
        *whole = cl_convert<f16, rte>(wide_whole);
        return cl_convert<f16, rte>(fraction);
    } else {
        const T truncated = trunc(x);
        *whole = truncated;
        return copysign(isinf(x) ? T(0) : x - truncated, x);
    }
}

template <class T>
__forceinline__ T cl_fdim(T x, T y) {
    return x <= y ? T(0) : x - y;
}

template <class T>
__forceinline__ i32 cl_ilogb(T x) {
    return x != x ? cl_highest<i32>() : ilogb(x);
}

template <class T>
__forceinline__ T cl_lgamma_r(T x, i32* sign) {
    const T below = floor(x);
    if (x > 0) {
        *sign = 1;
    } else if (x == below || x != x) {
        *sign = 0;
    } else {
        *sign = below == 2 * floor(below / 2) ? 1 : -1;
    }
    return lgamma(x);
}

template <class T>
__forceinline__ T cl_maxmag(T x, T y) {
    return fabs(x) > fabs(y) ? x : fabs(y) > fabs(x) ? y : fmax(x, y);
}

template <class T>
__forceinline__ T cl_minmag(T x, T y) {
    return fabs(x) < fabs(y) ? x : fabs(y) < fabs(x) ? y : fmin(x, y);
}

template <class T>
__forceinline__ T cl_nextafter(T x, T toward) {
    if constexpr (cl_same<T, f16>) {
        const f32 from = cl_from_half(x);
        const f32 to = cl_from_half(toward);
        if (from != from) return x;
        if (to != to || from == to) return toward;
        if (from == 0) return {u16(to < 0 ? 0x8001 : 1)};
        return {u16((from < to) == (from > 0) ? x.bits + 1 : x.bits - 1)};
    } else {
        return x == toward ? toward : nextafter(x, toward);
    }
}

template <class T>
inline T cl_pown(T x, i32 n) {
    // A float holds an exponent of up to 24 bits; a longer one is split in two, of which the first is even.
    const i32 high = sizeof(T) == 4 ? n / 0x1000000 * 0x1000000 : 0;
    const T power = pow(x, T(n - high));
    return high == 0 ? power : power * pow(x, T(high));
}

template <class T>
__forceinline__ T cl_powr(T x, T y) {
    const bool undefined = !(x >= 0) || y != y || (y == 0 && (x == 0 || isinf(x))) || (x == 1 && isinf(y));
    return undefined ? cl_not_a_number<T>() : pow(fabs(x), y);
}

template <class T>
inline T cl_rootn(T x, i32 n) {
    const bool odd = (n & 1) != 0;
    if (n == 0 || (x < 0 && !odd)) return cl_not_a_number<T>();
    const T inverse = 1 / T(n);
    T root = pow(fabs(x), inverse);
    // Makes up for the rounding of the exponent.
    if (root != 0 && isfinite(root)) root = fma(root, log(fabs(x)) * (fma(-inverse, T(n), T(1)) * inverse), root);
    return odd ? copysign(root, x) : root;
}

// CUDA's remquo gives three bits of the quotient, and OpenCL's seven.
template <class T>
__forceinline__ T cl_remquo(T x, T y, i32* quotient) {
    const T divisor = fabs(y);
    const T reduced = fmod(fabs(x), 128 * divisor);
    const T rest = remainder(reduced, divisor);
    const i32 bits = rest != rest ? 0 : i32(rint(reduced / divisor - rest / divisor)) & 127;
    *quotient = signbit(x) == signbit(y) ? bits : -bits;
    return signbit(x) ? -rest : rest;
}

__forceinline__ f32 cl_half_divide(f32 x, f32 y) {
    return x / y;
}

__forceinline__ f32 cl_half_recip(f32 x) {
    return 1 / x;
}

__forceinline__ f32 cl_native_divide(f32 x, f32 y) {
    return __fdividef(x, y);
}

__forceinline__ f32 cl_native_recip(f32 x) {
    asm("rcp.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

__forceinline__ f32 cl_native_sqrt(f32 x) {
    asm("sqrt.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

__forceinline__ f32 cl_native_rsqrt(f32 x) {
    return rsqrtf(x);
}

__forceinline__ f32 cl_native_sin(f32 x) {
    return __sinf(x);
}

__forceinline__ f32 cl_native_cos(f32 x) {
    return __cosf(x);
}

__forceinline__ f32 cl_native_tan(f32 x) {
    return __tanf(x);
}

__forceinline__ f32 cl_native_exp(f32 x) {
    return __expf(x);
}

__forceinline__ f32 cl_native_exp2(f32 x) {
    return exp2f(x);
}

__forceinline__ f32 cl_native_exp10(f32 x) {
    return __exp10f(x);
}

__forceinline__ f32 cl_native_log(f32 x) {
    return __logf(x);
}

__forceinline__ f32 cl_native_log2(f32 x) {
    return __log2f(x);
}

__forceinline__ f32 cl_native_log10(f32 x) {
    return __log10f(x);
}

__forceinline__ f32 cl_native_powr(f32 x, f32 y) {
    return __powf(x, y);
}

template <class T>
__forceinline__ T cl_degrees(T x) {
    return x * T(180 / cl_pi<f64>());
}

template <class T>
__forceinline__ T cl_radians(T x) {
    return x * T(cl_pi<f64>() / 180);
}

template <class T>
__forceinline__ T cl_mix(T x, T y, T share) {
    return x + (y - x) * share;
}

template <class T>
__forceinline__ T cl_step(T edge, T x) {
    return x < edge ? T(0) : T(1);
}

template <class T>
__forceinline__ T cl_smoothstep(T low, T high, T x) {
    const T t = cl_clamp((x - low) / (high - low), T(0), T(1));
    return t * t * (3 - 2 * t);
}

template <class T>
__forceinline__ T cl_sign(T x) {
    return x != x ? T(0) : x == 0 ? x : copysign(T(1), x);
}

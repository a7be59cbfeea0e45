// The integer functions, for one lane.

template <class T>
__forceinline__ T cl_min(T x, T y) {
    return T(min(+x, +y));
}

template <class T>
__forceinline__ T cl_max(T x, T y) {
    return T(max(+x, +y));
}

template <class T>
__forceinline__ T cl_clamp(T x, T low, T high) {
    return cl_min(cl_max(x, low), high);
}

template <class T>
__forceinline__ auto cl_abs(T x) {
    using U = cl_unsigned<T>;
    return x < 0 ? U(0 - U(x)) : U(x);
}

template <class T>
__forceinline__ auto cl_abs_diff(T x, T y) {
    using U = cl_unsigned<T>;
    return U(U(cl_max(x, y)) - U(cl_min(x, y)));
}

template <class T>
__forceinline__ T cl_add_sat(T x, T y) {
    using U = cl_unsigned<T>;
    const T sum = T(U(x) + U(y));
    if constexpr (sizeof(T) < 4) {
        return cl_saturate<T>(x + y);
    } else if constexpr (cl_is_signed<T>) {
        return ((x ^ sum) & (y ^ sum)) >= 0 ? sum : x < 0 ? cl_lowest<T>() : cl_highest<T>();
    } else {
        return sum < x ? cl_highest<T>() : sum;
    }
}

template <class T>
__forceinline__ T cl_sub_sat(T x, T y) {
    using U = cl_unsigned<T>;
    const T difference = T(U(x) - U(y));
    if constexpr (sizeof(T) < 4) {
        return cl_saturate<T>(x - y);
    } else if constexpr (cl_is_signed<T>) {
        return ((x ^ y) & (x ^ difference)) >= 0 ? difference : x < 0 ? cl_lowest<T>() : cl_highest<T>();
    } else {
        return x < y ? 0 : difference;
    }
}

template <class T>
__forceinline__ T cl_hadd(T x, T y) {
    return T((x & y) + ((x ^ y) >> 1));
}

template <class T>
__forceinline__ T cl_rhadd(T x, T y) {
    return T((x | y) - ((x ^ y) >> 1));
}

template <class T>
__forceinline__ T cl_clz(T x) {
    if constexpr (sizeof(T) == 8) {
        return T(__clzll(x));
    } else {
        return T(__clz(cl_unsigned<T>(x)) - (32 - cl_bits<T>()));
    }
}

template <class T>
__forceinline__ T cl_popcount(T x) {
    return T(sizeof(T) == 8 ? __popcll(x) : __popc(cl_unsigned<T>(x)));
}

template <class T>
__forceinline__ T cl_mul_hi(T x, T y) {
    if constexpr (sizeof(T) == 8) {
        return cl_is_signed<T> ? T(__mul64hi(x, y)) : T(__umul64hi(x, y));
    } else if constexpr (sizeof(T) == 4) {
        return cl_is_signed<T> ? T(__mulhi(x, y)) : T(__umulhi(x, y));
    } else {
        return T(cl_wider<T>(x) * cl_wider<T>(y) >> cl_bits<T>());
    }
}

template <class T>
__forceinline__ T cl_mad_hi(T x, T y, T z) {
    return T(cl_unsigned<T>(cl_mul_hi(x, y)) + cl_unsigned<T>(z));
}

template <class T>
__forceinline__ T cl_mad_sat(T x, T y, T z) {
    if constexpr (sizeof(T) < 8) {
        return cl_saturate<T>(cl_wider<T>(x) * cl_wider<T>(y) + cl_wider<T>(z));
    } else {
        const u64 low = u64(x) * u64(y) + u64(z);
        const T high = cl_mul_hi(x, y) + T(low < u64(z)) - T(z < 0);
        const bool fits = high == (T(low) < 0 ? T(-1) : T(0));
        return fits ? T(low) : high < 0 ? cl_lowest<T>() : cl_highest<T>();
    }
}

template <class T>
__forceinline__ T cl_rotate(T x, T count) {
    constexpr u32 mask = cl_bits<T>() - 1;
    const cl_unsigned<T> bits = x;
    if constexpr (sizeof(T) == 4) {
        return T(__funnelshift_l(bits, bits, count));
    } else {
        return T(bits << (u32(count) & mask) | bits >> ((0 - u32(count)) & mask));
    }
}

template <class T, class U>
__forceinline__ auto cl_upsample(T high, U low) {
    using Bits = cl_integer<2 * sizeof(T), false>;
    return cl_integer<2 * sizeof(T), cl_is_signed<T>>(Bits(U(high)) << cl_bits<T>() | low);
}

// A full multiplication is the faster one, and the standard leaves longer operands open.
template <class T>
__forceinline__ T cl_mul24(T x, T y) {
    return T(u32(x) * u32(y));
}

template <class T>
__forceinline__ T cl_mad24(T x, T y, T z) {
    return T(u32(cl_mul24(x, y)) + u32(z));
}

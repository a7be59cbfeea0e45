// Comparisons and selections. The translation turns a test's bool into 1, or -1 in a vector.

template <class T>
__forceinline__ bool cl_isequal(T x, T y) {
    return x == y;
}

template <class T>
__forceinline__ bool cl_isnotequal(T x, T y) {
    return x != y;
}

template <class T>
__forceinline__ bool cl_isgreater(T x, T y) {
    return x > y;
}

template <class T>
__forceinline__ bool cl_isgreaterequal(T x, T y) {
    return x >= y;
}

template <class T>
__forceinline__ bool cl_isless(T x, T y) {
    return x < y;
}

template <class T>
__forceinline__ bool cl_islessequal(T x, T y) {
    return x <= y;
}

template <class T>
__forceinline__ bool cl_islessgreater(T x, T y) {
    return x < y || x > y;
}

template <class T>
__forceinline__ bool cl_isordered(T x, T y) {
    return !cl_isunordered(x, y);
}

template <class T>
__forceinline__ bool cl_isunordered(T x, T y) {
    return cl_isnan(x) || cl_isnan(y);
}

template <class T>
__forceinline__ bool cl_isfinite(T x) {
    return fabs(x) <= cl_largest_real<T>();
}

template <class T>
__forceinline__ bool cl_isinf(T x) {
    return fabs(x) > cl_largest_real<T>();
}

// NVRTC takes `x != x` for false where x is arithmetic on a constant NaN.
template <class T>
__forceinline__ bool cl_isnan(T x) {
    return isnan(x);
}

template <class T>
__forceinline__ bool cl_isnormal(T x) {
    if constexpr (cl_same<T, f16>) {
        constexpr int exponent_field = 0x7C00;
        return (x.bits & exponent_field) != 0 && (x.bits & exponent_field) != exponent_field;
    } else {
        return fabs(x) >= cl_smallest_normal<T>() && cl_isfinite(x);
    }
}

template <class T>
__forceinline__ bool cl_signbit(T x) {
    return cl_as<cl_integer<sizeof(T), true>>(x) < 0;
}

template <class T>
__forceinline__ i32 cl_any(T x) {
    return x < 0;
}
template <class T, int Lanes>
__forceinline__ i32 cl_any(vec<T, Lanes> x) {
    T bits = 0;
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) bits |= x.s[lane];
    return bits < 0;
}

template <class T>
__forceinline__ i32 cl_all(T x) {
    return x < 0;
}
template <class T, int Lanes>
__forceinline__ i32 cl_all(vec<T, Lanes> x) {
    T bits = -1;
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) bits &= x.s[lane];
    return bits < 0;
}

template <class T, class Condition>
__forceinline__ T cl_select(T otherwise, T then, Condition condition) {
    return condition != 0 ? T(then) : T(otherwise);
}

template <class T, class Condition>
__forceinline__ T cl_select_lane(T otherwise, T then, Condition condition) {
    return cl_select(otherwise, then, cl_signbit(condition));
}

template <class T>
__forceinline__ T cl_bitselect(T otherwise, T then, T mask) {
    using U = cl_unsigned<T>;
    return cl_as<T>(U((cl_as<U>(otherwise) & ~cl_as<U>(mask)) | (cl_as<U>(then) & cl_as<U>(mask))));
}

// Comparing each index with every lane keeps the vector in registers, which indexing would not.
template <class T, int From, class U, int To>
__forceinline__ vec<T, To> cl_shuffle(vec<T, From> x, vec<U, To> indices) {
    vec<T, To> result;
#pragma unroll
    for (int lane = 0; lane < To; ++lane) {
        T picked = x.s[0];
#pragma unroll
        for (int from = 1; from < From; ++from) picked = cl_select(picked, x.s[from], indices.s[lane] % From == from);
        result.s[lane] = picked;
    }
    return result;
}

template <class T, int From, class U, int To>
__forceinline__ vec<T, To> cl_shuffle2(vec<T, From> x, vec<T, From> y, vec<U, To> indices) {
    vec<T, To> result = cl_shuffle(x, indices);
    const vec<T, To> from_y = cl_shuffle(y, indices);
#pragma unroll
    for (int lane = 0; lane < To; ++lane) {
        result.s[lane] = cl_select(result.s[lane], from_y.s[lane], indices.s[lane] & From);
    }
    return result;
}

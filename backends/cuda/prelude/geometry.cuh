// The geometric functions.

template <class T>
__forceinline__ T cl_dot(T x, T y) {
    return x * y;
}
template <class T, int Lanes>
__forceinline__ T cl_dot(vec<T, Lanes> x, vec<T, Lanes> y) {
    T sum = x.s[0] * y.s[0];
#pragma unroll
    for (int lane = 1; lane < Lanes; ++lane) sum += x.s[lane] * y.s[lane];
    return sum;
}

template <class T, int Lanes>
__forceinline__ vec<T, Lanes> cl_cross(vec<T, Lanes> x, vec<T, Lanes> y) {
    return {{x.s[1] * y.s[2] - x.s[2] * y.s[1], x.s[2] * y.s[0] - x.s[0] * y.s[2], x.s[0] * y.s[1] - x.s[1] * y.s[0]}};
}

template <class T, int Lanes>
__forceinline__ vec<T, Lanes> cl_scaled(vec<T, Lanes> x, T factor) {
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) x.s[lane] *= factor;
    return x;
}

template <class T>
__forceinline__ T cl_difference(T x, T y) {
    return x - y;
}
template <class T, int Lanes>
__forceinline__ vec<T, Lanes> cl_difference(vec<T, Lanes> x, vec<T, Lanes> y) {
#pragma unroll
    for (int lane = 0; lane < Lanes; ++lane) x.s[lane] -= y.s[lane];
    return x;
}

// The power of two to scale a vector by, so that its sum of squares neither overflows nor loses bits; mostly 1.
template <class T>
__forceinline__ T cl_safe_scale(T squares) {
    if (squares > cl_largest_real<T>()) return sizeof(T) == 4 ? T(0x1p-66) : T(0x1p-514);
    if (squares < cl_smallest_normal<T>() * T(0x1p24)) return sizeof(T) == 4 ? T(0x1p100) : T(0x1p600);
    return 1;
}

template <class T>
__forceinline__ T cl_length(T x) {
    return fabs(x);
}
template <class T, int Lanes>
__forceinline__ T cl_length(vec<T, Lanes> x) {
    const T squares = cl_dot(x, x);
    const T scale = cl_safe_scale(squares);
    if (scale == 1) return sqrt(squares);
    x = cl_scaled(x, scale);
    return sqrt(cl_dot(x, x)) / scale;
}

template <class V>
__forceinline__ auto cl_distance(V x, V y) {
    return cl_length(cl_difference(x, y));
}

template <class T>
__forceinline__ T cl_normalize(T x) {
    return x != x || x == 0 ? x : copysign(T(1), x);
}
template <class T, int Lanes>
__forceinline__ vec<T, Lanes> cl_normalize(vec<T, Lanes> x) {
    const T scale = cl_safe_scale(cl_dot(x, x));
    if (scale != 1) {
        x = cl_scaled(x, scale);
        if (cl_dot(x, x) == 0) return x;
        if (isinf(cl_dot(x, x))) {
#pragma unroll
            for (int lane = 0; lane < Lanes; ++lane) x.s[lane] = copysign(T(isinf(x.s[lane]) ? 1 : 0), x.s[lane]);
        }
    }
    return cl_scaled(x, rsqrt(cl_dot(x, x)));
}

template <class V>
__forceinline__ f32 cl_fast_length(V x) {
    return cl_native_sqrt(cl_dot(x, x));
}

template <class V>
__forceinline__ f32 cl_fast_distance(V x, V y) {
    return cl_fast_length(cl_difference(x, y));
}

__forceinline__ f32 cl_fast_normalize(f32 x) {
    return cl_normalize(x);
}
template <int Lanes>
__forceinline__ vec<f32, Lanes> cl_fast_normalize(vec<f32, Lanes> x) {
    const f32 squares = cl_dot(x, x);
    return cl_scaled(x, squares == 0 ? 1.0f : rsqrtf(squares));
}

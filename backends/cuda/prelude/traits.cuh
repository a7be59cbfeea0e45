// Facts about the scalar types. None is a variable, which would take device memory in every module.

template <class A, class B>
concept cl_same = requires(A** a, B** b) { a = b; };

template <class T>
concept cl_is_real = cl_same<T, f16> || cl_same<T, f32> || cl_same<T, f64>;

template <class T>
concept cl_is_signed = cl_same<T, i8> || cl_same<T, i16> || cl_same<T, i32> || cl_same<T, i64>;

template <class T>
constexpr int cl_bits() {
    return 8 * sizeof(T);
}

template <class T>
constexpr T cl_highest() {
    return T(~0ULL >> (64 - cl_bits<T>() + (cl_is_signed<T> ? 1 : 0)));
}

template <class T>
constexpr T cl_lowest() {
    return T(~cl_highest<T>());
}

template <bool First, class A, class B>
struct cl_either {
    using type = A;
};
template <class A, class B>
struct cl_either<false, A, B> {
    using type = B;
};

// The integer of `Bytes`.
template <int Bytes, bool Signed>
using cl_integer = typename cl_either<Bytes <= 2,
                                      typename cl_either<Bytes == 1, typename cl_either<Signed, i8, u8>::type,
                                                         typename cl_either<Signed, i16, u16>::type>::type,
                                      typename cl_either<Bytes == 4, typename cl_either<Signed, i32, u32>::type,
                                                         typename cl_either<Signed, i64, u64>::type>::type>::type;

template <class T>
using cl_unsigned = cl_integer<sizeof(T), false>;

// The integer of twice the size, and at least 32 bits.
template <class T>
using cl_wider = cl_integer<sizeof(T) <= 2 ? 4 : 8, cl_is_signed<T>>;

template <class T>
constexpr T cl_smallest_normal() {
    return sizeof(T) == 4 ? T(0x1p-126) : T(0x1p-1022);
}

template <class T>
constexpr T cl_largest_real() {
    return sizeof(T) == 4 ? T(0x1.fffffep127) : T(0x1.fffffffffffffp1023);
}

template <class T>
constexpr T cl_pi() {
    return T(3.14159265358979323846);
}

template <class To, class From>
__forceinline__ To cl_as(From value) {
    return __builtin_bit_cast(To, value);
}

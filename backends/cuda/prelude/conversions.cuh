// The convert_ functions, and the arithmetic of `half`.

__forceinline__ f32 cl_from_half(f16 value) {
    f32 result;
    asm("cvt.f32.f16 %0, %1;" : "=f"(result) : "h"(value.bits));
    return result;
}

// PTX's cvt in each rounding mode. A u16 result is the bits of a half; an integer result saturates.
#define ROUNDED(To, to, From, from, types)                                          \
    template <rounding_mode Mode>                                                   \
    __forceinline__ void cl_cvt(To& result, From value) {                           \
        if (Mode == rte) asm("cvt.rn" types " %0, %1;" : to(result) : from(value)); \
        if (Mode == rtz) asm("cvt.rz" types " %0, %1;" : to(result) : from(value)); \
        if (Mode == rtp) asm("cvt.rp" types " %0, %1;" : to(result) : from(value)); \
        if (Mode == rtn) asm("cvt.rm" types " %0, %1;" : to(result) : from(value)); \
    }
#define TO_INTEGERS(Real, real, type)             \
    ROUNDED(i32, "=r", Real, real, "i.s32." type) \
    ROUNDED(u32, "=r", Real, real, "i.u32." type) \
    ROUNDED(i64, "=l", Real, real, "i.s64." type) \
    ROUNDED(u64, "=l", Real, real, "i.u64." type)
#define FROM_INTEGERS(Real, real, type)            \
    ROUNDED(Real, real, i32, "r", "." type ".s32") \
    ROUNDED(Real, real, u32, "r", "." type ".u32") \
    ROUNDED(Real, real, i64, "l", "." type ".s64") \
    ROUNDED(Real, real, u64, "l", "." type ".u64")
TO_INTEGERS(f32, "f", "f32")
TO_INTEGERS(f64, "d", "f64")
FROM_INTEGERS(u16, "=h", "f16")
FROM_INTEGERS(f32, "=f", "f32")
FROM_INTEGERS(f64, "=d", "f64")
ROUNDED(u16, "=h", f32, "f", ".f16.f32")
ROUNDED(u16, "=h", f64, "d", ".f16.f64")
ROUNDED(f32, "=f", f64, "d", ".f32.f64")

template <class To, class From>
__forceinline__ To cl_saturate(From value) {
    if constexpr (cl_is_signed<From> && (!cl_is_signed<To> || sizeof(To) < sizeof(From))) {
        value = value < From(cl_lowest<To>()) ? From(cl_lowest<To>()) : value;
    }
    if constexpr (u64(cl_highest<To>()) < u64(cl_highest<From>())) {
        value = value > From(cl_highest<To>()) ? From(cl_highest<To>()) : value;
    }
    return To(value);
}

template <class To, rounding_mode Mode, class From>
__forceinline__ To cl_convert(From value) {
    if constexpr (cl_same<To, From>) {
        return value;
    } else if constexpr (cl_same<From, f16>) {
        return cl_convert<To, Mode>(cl_from_half(value));
    } else if constexpr (cl_same<To, f16>) {
        f16 result;
        cl_cvt<Mode>(result.bits, +value);
        return result;
    } else if constexpr (cl_is_real<To> == cl_is_real<From> && (!cl_is_real<To> || sizeof(To) > sizeof(From))) {
        return To(value);
    } else {
        decltype(+To()) result;
        cl_cvt<Mode>(result, +value);
        return To(result);
    }
}

template <class To, rounding_mode Mode, class From>
__forceinline__ To cl_convert_sat(From value) {
    if constexpr (cl_same<From, f16>) {
        return cl_convert_sat<To, Mode>(cl_from_half(value));
    } else if constexpr (cl_is_real<From>) {
        // Only between 32-bit types does the instruction turn NaN into 0.
        if ((sizeof(From) == 8 || sizeof(To) == 8) && value != value) return 0;
        return cl_saturate<To>(cl_convert<cl_integer<sizeof(+To()), cl_is_signed<To>>, Mode>(value));
    } else {
        return cl_saturate<To>(value);
    }
}

__forceinline__ f16 cl_f16_add(f16 x, f16 y) {
    asm("add.rn.f16 %0, %0, %1;" : "+h"(x.bits) : "h"(y.bits));
    return x;
}

__forceinline__ f16 cl_f16_sub(f16 x, f16 y) {
    asm("sub.rn.f16 %0, %0, %1;" : "+h"(x.bits) : "h"(y.bits));
    return x;
}

__forceinline__ f16 cl_f16_mul(f16 x, f16 y) {
    asm("mul.rn.f16 %0, %0, %1;" : "+h"(x.bits) : "h"(y.bits));
    return x;
}

__forceinline__ f16 cl_f16_negate(f16 x) {
    return {u16(x.bits ^ 0x8000)};
}

// The order of keys, for every sorting kernel.
//
// Key is the unsigned type as wide as a key, of KEY_BYTES, and KEY_IS_FLOAT says what its bits mean. With HAS_VALUES, a
// Value moves with each key.
#pragma once

#include "bits.cl"

#if KEY_BYTES == 8
typedef ulong Ordinal;
#else
typedef uint Ordinal;
#endif

#if KEY_IS_FLOAT

#define SIGN_BIT ((Ordinal)1 << (8 * KEY_BYTES - 1))
#define INFINITY_BITS ((Ordinal)(KEY_BYTES == 8 ? 0x7FF0000000000000UL : 0x7F800000UL))

/// A number that is ordered as the key is to be. `flip` is the sign bit for a descending sort, else 0.
/// Both zeros share an ordinal, and all NaNs share the highest.
Ordinal ordinal_of(Key key, Ordinal flip) {
#if defined(RONDO_NVIDIA) && KEY_BYTES == 4
    // Adding +0 turns -0 into +0, and these devices give 0x7FFFFFFF for every NaN.
    float plain;
    __asm__("fma.rn.f32 %0, %1, %2, 0f00000000;" : "=f"(plain) : "f"(as_float(key)), "f"(as_float(0x3F800000u | flip)));
    return as_uint(plain) ^ ((uint)(as_int(plain) >> 31) | SIGN_BIT);
#else
    const Ordinal magnitude = key & ~SIGN_BIT;
    const Ordinal number = ((key ^ flip) & SIGN_BIT) ? SIGN_BIT - magnitude : SIGN_BIT + magnitude;
    return magnitude > INFINITY_BITS ? ~(Ordinal)0 : number;
#endif
}

/// A key that none comes after.
Key last_key(Ordinal flip) {
    return ~(Key)0;
}

#else

/// A number that is ordered as the key is to be. `flip` has the bits that the key's sign and the direction invert.
Ordinal ordinal_of(Key key, Ordinal flip) {
    return key ^ flip;
}

/// A key that none comes after.
Key last_key(Ordinal flip) {
    return (Key)~flip;
}

#endif

#define DIGIT_BITS 8
#define DIGITS 256

uint digit_of(Key key, Ordinal flip, uint pass) {
    return (uint)(ordinal_of(key, flip) >> (DIGIT_BITS * pass)) & (DIGITS - 1);
}

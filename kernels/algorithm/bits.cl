#pragma once

// Unrolling keeps a work-item's arrays in a GPU's registers. On a CPU it only makes the build slow.
#ifdef RONDO_CPU
#define UNROLLED
#else
#define UNROLLED _Pragma("unroll")
#endif

/// The number of the lowest bit that is set.
uint lowest_bit(uint bits) {
    return popcount(~bits & (bits - 1));
}

uint highest_bit(uint bits) {
#ifdef RONDO_NVIDIA
    uint bit;
    __asm__("bfind.u32 %0, %1;" : "=r"(bit) : "r"(bits));
    return bit;
#else
    return 31 - clz(bits);
#endif
}

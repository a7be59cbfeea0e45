#pragma once

#include "shape.cl"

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

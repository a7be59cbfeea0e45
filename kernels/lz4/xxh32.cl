// The xxHash-32 checksum with seed 0, by one work-item.
#pragma once

#include "common.cl"

#define XXH_PRIME_1 0x9E3779B1u
#define XXH_PRIME_2 0x85EBCA77u
#define XXH_PRIME_3 0xC2B2AE3Du
#define XXH_PRIME_4 0x27D4EB2Fu
#define XXH_PRIME_5 0x165667B1u

// The 4 bytes before `bytes` and the 4 after must be readable, as a block's header and checksum are.
INLINE uint xxh32(global const uchar* bytes, uint count) {
    uint hash = XXH_PRIME_5;
    uint at = 0;
    if (count >= 16) {
        uint4 sums = (uint4)(XXH_PRIME_1 + XXH_PRIME_2, XXH_PRIME_2, 0u, 0u - XXH_PRIME_1);
#pragma unroll 8
        for (; at + 16 <= count; at += 16) {
            const uint word = at / 4;
            const uint4 stripe = (uint4)(load_word(bytes, word), load_word(bytes, word + 1), load_word(bytes, word + 2),
                                         load_word(bytes, word + 3));
            sums = rotate(sums + stripe * XXH_PRIME_2, (uint4)(13u)) * XXH_PRIME_1;
        }
        sums = rotate(sums, (uint4)(1u, 7u, 12u, 18u));
        hash = sums.x + sums.y + sums.z + sums.w;
    }
    hash += count;
    for (; at + 4 <= count; at += 4) hash = rotate(hash + load_field(bytes + at) * XXH_PRIME_3, 17u) * XXH_PRIME_4;
    for (; at < count; ++at) hash = rotate(hash + bytes[at] * XXH_PRIME_5, 11u) * XXH_PRIME_1;
    hash = (hash ^ hash >> 15) * XXH_PRIME_2;
    hash = (hash ^ hash >> 13) * XXH_PRIME_3;
    return hash ^ hash >> 16;
}

// What the LZ4 kernels share. A block belongs to LANES work-items: one (SERIAL), or a sub-group.
#pragma once

// The kernels that run in larger groups use no sub-group operation.
#define RONDO_GROUP_SIZE GROUP_SIZE
#include <rondo/sub_group.cl>

#define INLINE static inline __attribute__((always_inline))
#define BLOCK_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

#define STORED 0x80000000u  // in a block's header
#define MIN_MATCH 4
#define LAST_LITERALS 5       // a block with a match ends in at least so many literals
#define LAST_MATCH_MARGIN 12  // and its last match starts at least so far from its end
#define MAX_OFFSET 65535

#if SERIAL
#define LANES 1
#else
#define LANES RONDO_SUB_GROUP_SIZE
RONDO_DEFINE_SUB_GROUP_OPS(sum, uint, RONDO_ADD)
RONDO_DEFINE_SUB_GROUP_OPS(greatest, uint, max)
#endif

#define SCRATCH_WORDS RONDO_SUB_GROUP_SCRATCH(GROUP_SIZE)

INLINE uint lane_id(void) {
    return rondo_local_id() % LANES;
}

// The number of this work-item's team of LANES in the launch.
INLINE uint team_id(void) {
    return (uint)get_group_id(0) * (GROUP_SIZE / LANES) + rondo_local_id() / LANES;
}

// Orders a team's accesses to local and global memory.
INLINE void team_barrier(void) {
#if !SERIAL && RONDO_SUB_GROUP_NATIVE
    rondo_sub_group_barrier();
#elif !SERIAL
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}

// `bits` is not zero.
INLINE uint highest_bit(uint bits) {
    return 31 - clz(bits);
}
INLINE uint lowest_bit(uint bits) {
    return highest_bit(bits & -bits);
}

INLINE uint load_field(global const uchar* at) {
    return at[0] | (uint)at[1] << 8 | (uint)at[2] << 16 | (uint)at[3] << 24;
}

INLINE void store_field(global uchar* at, uint value) {
    for (uint i = 0; i < 4; ++i) at[i] = (uchar)(value >> 8 * i);
}

// Little-endian word `index` from any address. It may touch the 3 bytes before the word, and the 4 after.
INLINE uint load_word(global const uchar* at, uint index) {
#if RONDO_NVIDIA >= 35
    const uint skew = (uint)(size_t)at & 3;
    global const uint* words = (global const uint*)(at - skew);
    uint word;
    __asm__("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(words[index]), "r"(words[index + 1]), "r"(skew * 8));
    return word;
#else
    return load_field(at + 4 * index);
#endif
}

#if SERIAL

INLINE void copy_16_bytes(global uchar* to, global const uchar* from) {
    vstore16(vload16(0, from), 0, to);
}

INLINE void copy_bytes(global uchar* to, global const uchar* from, uint count) {
    uint done = 0;
    for (; done + 16 <= count; done += 16) copy_16_bytes(to + done, from + done);
    for (; done < count; ++done) to[done] = from[done];
}

#else

// The team copies between ranges that do not overlap, and touches nothing outside them.
INLINE void copy_bytes(global uchar* to, global const uchar* from, uint count) {
    // Single bytes at each end leave aligned stores between them, and room for what load_word touches.
    const uint lane = lane_id();
    const bool is_short = count <= 2 * LANES;
    const uint head = is_short ? min(count, (uint)LANES) : 4 + ((12 - (uint)(size_t)to) & 15);
    const uint tail = is_short ? head : head + ((count - head - 4) & ~15u);
    const uchar head_byte = lane < head ? from[lane] : 0;
    const uchar tail_byte = tail + lane < count ? from[tail + lane] : 0;
#pragma unroll 1
    for (uint at = head + 16 * lane; at < tail; at += 16 * LANES) {
        global const uchar* part = from + at;
#ifdef __ENDIAN_LITTLE__
        *(global uint4*)(to + at) =
            (uint4)(load_word(part, 0), load_word(part, 1), load_word(part, 2), load_word(part, 3));
#else
        vstore16(vload16(0, part), 0, to + at);
#endif
    }
    if (lane < head) to[lane] = head_byte;
    if (tail + lane < count) to[tail + lane] = tail_byte;
}

#endif

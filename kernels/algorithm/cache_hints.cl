// Hints for NVIDIA's caches. Elsewhere they change nothing.
//
// DEFINE_READ_ONCE defines `T name(global const T*)`, for an element that may leave the caches first.
// PREFETCH has the group bring `count` elements into the second-level cache, without waiting for them.
#pragma once

#if RONDO_NVIDIA >= 70

#define DEFINE_READ_ONCE(name, T)                                                                     \
    T name(global const T* element) {                                                                 \
        union {                                                                                       \
            T whole;                                                                                  \
            uint narrow;                                                                              \
            ulong wide;                                                                               \
        } bits;                                                                                       \
        if (sizeof(T) == 4) {                                                                         \
            __asm__ volatile("ld.global.cs.b32 %0, [%1];" : "=r"(bits.narrow) : "l"((ulong)element)); \
        } else if (sizeof(T) == 8) {                                                                  \
            __asm__ volatile("ld.global.cs.b64 %0, [%1];" : "=l"(bits.wide) : "l"((ulong)element));   \
        } else {                                                                                      \
            bits.whole = *element;                                                                    \
        }                                                                                             \
        return bits.whole;                                                                            \
    }

void prefetch_bytes(ulong address, uint bytes) {
#pragma unroll 1
    for (uint offset = (uint)get_local_id(0) * 128; offset < bytes; offset += GROUP_SIZE * 128) {
        __asm__ volatile("prefetch.global.L2 [%0];" : : "l"(address + offset));
    }
}
#define PREFETCH(first, count) prefetch_bytes((ulong)(first), (count) * (uint)sizeof(*(first)))

#else

#define DEFINE_READ_ONCE(name, T)     \
    T name(global const T* element) { \
        return *element;              \
    }
#define PREFETCH(first, count)

#endif

// Neighbouring elements that a work-item moves in as few accesses as their alignment allows.
#ifndef RONDO_ALGORITHM_PACK_CL
#define RONDO_ALGORITHM_PACK_CL

#include "shape.cl"

// The bytes of one access to a pack of `bytes`; 1 where it moves element by element.
#define PACK_ACCESS(bytes) ((bytes) % 16 == 0 ? 16 : (bytes) == 8 || (bytes) == 4 ? (bytes) : 1)

// Defines the type `Name` of `N` elements in `items`, and:
//
//     bool name_is_aligned(global const T* first)
//     void name_load(Name* pack, global const T* first, bool aligned)
//     void name_store(global T* first, const Name* pack, bool aligned)
#define DEFINE_PACK(Name, name, T, N)                                                                                \
    typedef union {                                                                                                  \
        T items[N];                                                                                                  \
        uint4 quads[(N * sizeof(T) + 15) / 16];                                                                      \
        uint2 pair;                                                                                                  \
        uint word;                                                                                                   \
    } Name;                                                                                                          \
    static inline bool name##_is_aligned(global const T* first) {                                                    \
        return (size_t)first % PACK_ACCESS(N * sizeof(T)) == 0;                                                      \
    }                                                                                                                \
    static inline void name##_load(Name* pack, global const T* first, bool aligned) {                                \
        if (aligned && PACK_ACCESS(N * sizeof(T)) == 16) {                                                           \
            UNROLLED for (uint i = 0; i < N * sizeof(T) / 16; ++i) pack->quads[i] = ((global const uint4*)first)[i]; \
        } else if (aligned && PACK_ACCESS(N * sizeof(T)) == 8) {                                                     \
            pack->pair = *(global const uint2*)first;                                                                \
        } else if (aligned && PACK_ACCESS(N * sizeof(T)) == 4) {                                                     \
            pack->word = *(global const uint*)first;                                                                 \
        } else {                                                                                                     \
            UNROLLED for (uint i = 0; i < N; ++i) pack->items[i] = first[i];                                         \
        }                                                                                                            \
    }                                                                                                                \
    static inline void name##_store(global T* first, const Name* pack, bool aligned) {                               \
        if (aligned && PACK_ACCESS(N * sizeof(T)) == 16) {                                                           \
            UNROLLED for (uint i = 0; i < N * sizeof(T) / 16; ++i) ((global uint4*)first)[i] = pack->quads[i];       \
        } else if (aligned && PACK_ACCESS(N * sizeof(T)) == 8) {                                                     \
            *(global uint2*)first = pack->pair;                                                                      \
        } else if (aligned && PACK_ACCESS(N * sizeof(T)) == 4) {                                                     \
            *(global uint*)first = pack->word;                                                                       \
        } else {                                                                                                     \
            UNROLLED for (uint i = 0; i < N; ++i) first[i] = pack->items[i];                                         \
        }                                                                                                            \
    }

#endif

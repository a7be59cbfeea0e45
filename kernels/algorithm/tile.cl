// A tile is the GROUP_SIZE * ITEMS elements of one work-group, of which each work-item takes a contiguous run. A group
// moves its tile through local memory, so that neighbours touch neighbouring addresses. A group of one work-item, as on
// a CPU, walks its run where it lies.
#ifndef RONDO_ALGORITHM_TILE_CL
#define RONDO_ALGORITHM_TILE_CL

#include <rondo/work_group.cl>

#include "pack.cl"

#define STAGED (GROUP_SIZE > 1)
// For a function that holds a barrier.
#define GROUP_FUNCTION RONDO_DETAIL_INLINE

// The elements of a tile, when the input has `count`.
static inline uint tile_size(uint tile, ulong count) {
    return (uint)min(count - (ulong)tile * TILE, (ulong)TILE);
}

// Defines the type `Name` that holds a tile in `items`, and:
//
//     void name_load(local Name* tile, global const T* from, uint size)   a short tile is filled with its last element
//     void name_store(global T* to, local const Name* tile, uint size)
//
// A barrier is the caller's part.
#define DEFINE_TILE(Name, name, T)                                                                                   \
    typedef union {                                                                                                  \
        T items[TILE];                                                                                               \
        uint4 quads[(TILE * sizeof(T) + 15) / 16];                                                                   \
    } Name;                                                                                                          \
    static inline bool name##_moves_in_quads(global const T* first, uint size) {                                     \
        return ITEMS * sizeof(T) >= 16 && TILE * sizeof(T) % 16 == 0 && size == TILE && (size_t)first % 16 == 0;     \
    }                                                                                                                \
    static inline void name##_load(local Name* tile, global const T* from, uint size) {                              \
        const uint id = rondo_local_id();                                                                            \
        if (name##_moves_in_quads(from, size)) {                                                                     \
            uint4 quads[(ITEMS * sizeof(T) + 15) / 16];                                                              \
            UNROLLED for (uint i = 0; i < (ITEMS * sizeof(T) + 15) / 16; ++i) {                                      \
                if (HAS_QUAD(T, i, id)) quads[i] = ((global const uint4*)from + id)[i * GROUP_SIZE];                 \
            }                                                                                                        \
            UNROLLED for (uint i = 0; i < (ITEMS * sizeof(T) + 15) / 16; ++i) {                                      \
                if (HAS_QUAD(T, i, id)) tile->quads[i * GROUP_SIZE + id] = quads[i];                                 \
            }                                                                                                        \
        } else {                                                                                                     \
            _Pragma("unroll 8") for (uint i = 0; i < ITEMS; ++i) {                                                   \
                tile->items[i * GROUP_SIZE + id] = from[min(i * GROUP_SIZE + id, size - 1)];                         \
            }                                                                                                        \
        }                                                                                                            \
    }                                                                                                                \
    static inline void name##_store(global T* to, local const Name* tile, uint size) {                               \
        const uint id = rondo_local_id();                                                                            \
        if (name##_moves_in_quads(to, size)) {                                                                       \
            UNROLLED for (uint i = 0; i < (ITEMS * sizeof(T) + 15) / 16; ++i) {                                      \
                if (HAS_QUAD(T, i, id)) ((global uint4*)to + id)[i * GROUP_SIZE] = tile->quads[i * GROUP_SIZE + id]; \
            }                                                                                                        \
        } else {                                                                                                     \
            for (uint i = id; i < size; i += GROUP_SIZE) to[i] = tile->items[i];                                     \
        }                                                                                                            \
    }

// Whether a work-item has a 16-byte piece of the tile to move in its `turn`.
#define HAS_QUAD(T, turn, id) ((turn) < ITEMS * sizeof(T) / 16 || (turn) * GROUP_SIZE + (id) < TILE * sizeof(T) / 16)

#endif

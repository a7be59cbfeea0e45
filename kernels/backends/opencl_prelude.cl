// Stands before every source that goes to an OpenCL driver. backends/launch_abi.hpp defines the range piece.

#ifdef __clang__
// The driver sees expanded macros, and would warn of what it overlooks in a macro.
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunused-value"
#pragma clang diagnostic ignored "-Wempty-body"
#endif

// `inline` alone leaves no definition to link with, and `static` came with OpenCL C 1.2.
#if __OPENCL_C_VERSION__ >= 120
#define __RONDO_INLINE static inline __attribute__((always_inline))
#else
#define __RONDO_INLINE __attribute__((always_inline))
#endif

typedef struct {
    ulong first_item[3];
    uint is_padded;
    uint items[3];
    ulong first_group[3];
    ulong size[3];
    ulong groups[3];
    ulong offset[3];
    ulong dimensions;
} __rondo_range_piece;

// Indexing by a run-time dimension would move the piece from registers to memory. With branches, PoCL 7.1 merges the
// three calls of a work-item function into one that it cannot link.
__RONDO_INLINE size_t __rondo_pick(uint dimension, ulong x, ulong y, ulong z, ulong beyond) {
    return (size_t)((dimension == 0) * x | (dimension == 1) * y | (dimension == 2) * z | (dimension > 2) * beyond);
}

#if defined(__x86_64__) || defined(__aarch64__) || defined(__powerpc64__) || defined(__riscv)
// A CPU: see padded_offset in backends/opencl/rewrite.hpp.
#define __RONDO_INDEX(d) (get_global_id(d) - get_global_offset(d))
// One condition, with no branch before it: PoCL 7.1 lets every work-item past the second of two.
#define __RONDO_IS_PADDING(is_outside) ((get_global_offset(2) != 0) & (is_outside))
#else
// A GPU counts in 32 bits.
#define __RONDO_INDEX(d) ((uint)get_group_id(d) * (uint)get_local_size(d) + (uint)get_local_id(d))
#define __RONDO_IS_PADDING(is_outside) (piece->is_padded && (is_outside))
#endif

__RONDO_INLINE bool __rondo_is_padding(const __rondo_range_piece* piece) {
    return __RONDO_IS_PADDING((__RONDO_INDEX(0) >= piece->items[0]) | (__RONDO_INDEX(1) >= piece->items[1]) |
                              (__RONDO_INDEX(2) >= piece->items[2]));
}

__RONDO_INLINE uint __rondo_get_work_dim(const __rondo_range_piece* piece) {
    return (uint)piece->dimensions;
}

__RONDO_INLINE size_t __rondo_get_global_id(uint dimension, const __rondo_range_piece* piece) {
    return __rondo_pick(dimension, piece->first_item[0] + __RONDO_INDEX(0), piece->first_item[1] + __RONDO_INDEX(1),
                        piece->first_item[2] + __RONDO_INDEX(2), 0);
}

__RONDO_INLINE size_t __rondo_get_group_id(uint dimension, const __rondo_range_piece* piece) {
    return __rondo_pick(dimension, piece->first_group[0] + get_group_id(0), piece->first_group[1] + get_group_id(1),
                        piece->first_group[2] + get_group_id(2), 0);
}

__RONDO_INLINE size_t __rondo_get_global_size(uint dimension, const __rondo_range_piece* piece) {
    return __rondo_pick(dimension, piece->size[0], piece->size[1], piece->size[2], 1);
}

__RONDO_INLINE size_t __rondo_get_num_groups(uint dimension, const __rondo_range_piece* piece) {
    return __rondo_pick(dimension, piece->groups[0], piece->groups[1], piece->groups[2], 1);
}

__RONDO_INLINE size_t __rondo_get_global_offset(uint dimension, const __rondo_range_piece* piece) {
    return __rondo_pick(dimension, piece->offset[0], piece->offset[1], piece->offset[2], 0);
}

__RONDO_INLINE size_t __rondo_get_global_linear_id(const __rondo_range_piece* piece) {
    const ulong x = piece->first_item[0] - piece->offset[0] + __RONDO_INDEX(0);
    const ulong y = piece->first_item[1] - piece->offset[1] + __RONDO_INDEX(1);
    const ulong z = piece->first_item[2] - piece->offset[2] + __RONDO_INDEX(2);
    return (size_t)((z * piece->size[1] + y) * piece->size[0] + x);
}

// These need no piece, but drivers differ beyond the third dimension, and in having the last two.

__RONDO_INLINE size_t __rondo_get_local_id(uint dimension) {
    return __rondo_pick(dimension, get_local_id(0), get_local_id(1), get_local_id(2), 0);
}

__RONDO_INLINE size_t __rondo_get_local_size(uint dimension) {
    return __rondo_pick(dimension, get_local_size(0), get_local_size(1), get_local_size(2), 1);
}

__RONDO_INLINE size_t __rondo_get_enqueued_local_size(uint dimension) {
    return __rondo_get_local_size(dimension);
}

__RONDO_INLINE size_t __rondo_get_local_linear_id(void) {
    return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
}

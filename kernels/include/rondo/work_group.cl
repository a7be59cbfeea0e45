// Reduce and scan over a work-group of any size and shape, in the order of the linear local ids.
//
// Every work-item of the group must reach each call. `scratch` is `local T scratch[RONDO_WORK_GROUP_SCRATCH(group
// size)]`; it serves the sub-group operations too, and is free again when a call returns.
#ifndef RONDO_WORK_GROUP_CL
#define RONDO_WORK_GROUP_CL

#include <rondo/sub_group.cl>

#if RONDO_SUB_GROUP_NATIVE
#define RONDO_WORK_GROUP_SCRATCH(group_size) (((group_size) + RONDO_SUB_GROUP_SIZE - 1) / RONDO_SUB_GROUP_SIZE)
#else
#define RONDO_WORK_GROUP_SCRATCH(group_size) (group_size)
#endif

// Defines all that RONDO_DEFINE_SUB_GROUP_OPS does, and:
//
//     T name_work_group_reduce(T value, local T* scratch)                    over the group, to every work-item
//     T name_work_group_reduce_first(T value, uint count, local T* scratch)  over the first `count` (at least 1)
//     T name_work_group_inclusive_scan(T value, local T* scratch)
//     T name_work_group_exclusive_scan(T value, T init, T* total, local T* scratch)
//     T name_work_group_preceding(T value, T* total, local T* scratch)
//
// `preceding` is an exclusive scan with no initial value: the first work-item's result is unspecified. `total` gets
// the reduction of all values, without `init`.
#define RONDO_DEFINE_WORK_GROUP_OPS(name, T, combine) \
    RONDO_DEFINE_SUB_GROUP_OPS(name, T, combine)      \
    RONDO_DETAIL_WORK_GROUP_OPS(name, T, void, RONDO_DETAIL_NOTHING, RONDO_DETAIL_NOTHING)

// The same for `combine(a, b, context)`. Each reduce and scan takes a `Context` as its last argument.
#define RONDO_DEFINE_WORK_GROUP_OPS_WITH(name, T, combine, Context) \
    RONDO_DEFINE_SUB_GROUP_OPS_WITH(name, T, combine, Context)      \
    RONDO_DETAIL_WORK_GROUP_OPS(name, T, Context, RONDO_DETAIL_TAKE, RONDO_DETAIL_PASS)

// The index in `scratch` of a sub-group's total, when only the group's first `count` work-items take part. With
// shuffles the totals lie side by side; without, each lies at its sub-group's last work-item.
static inline uint rondo_detail_total_slot(uint sub_group, uint count) {
    if (RONDO_DETAIL_IN_STEP) return sub_group;
    return min((sub_group + 1) * RONDO_SUB_GROUP_SIZE, count) - 1;
}

#define RONDO_DETAIL_WORK_GROUP_OPS(name, T, C, TAKE, PASS)                                                       \
    /* Leaves each sub-group's total in scratch, and gives the combination of the lanes before this one. */       \
    RONDO_DETAIL_INLINE T name##_detail_scan_sub_groups(T value, uint count, local T* scratch TAKE(C)) {          \
        const uint id = rondo_local_id();                                                                         \
        const uint end = min(id - rondo_lane() + RONDO_SUB_GROUP_SIZE, count);                                    \
        if (RONDO_DETAIL_IN_STEP) {                                                                               \
            _Pragma("unroll") for (uint step = 0; step < 5; ++step) {                                             \
                const T before = name##_shuffle(value, rondo_lane() - (1u << step), scratch);                     \
                if (rondo_lane() >= 1u << step && (count == rondo_group_size() || id < count)) {                  \
                    value = name##_detail_combine(before, value PASS(C));                                         \
                }                                                                                                 \
            }                                                                                                     \
            if (id + 1 == end) scratch[rondo_sub_group_id()] = value;                                             \
            value = name##_shuffle_up(value, 1, scratch);                                                         \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
        } else {                                                                                                  \
            scratch[id] = value;                                                                                  \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
            if (rondo_lane() == 0) {                                                                              \
                for (uint i = id + 1; i < end; ++i) {                                                             \
                    scratch[i] = name##_detail_combine(scratch[i - 1], scratch[i] PASS(C));                       \
                }                                                                                                 \
            }                                                                                                     \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                         \
            value = scratch[max(id, 1u) - 1];                                                                     \
        }                                                                                                         \
        return value;                                                                                             \
    }                                                                                                             \
    RONDO_DETAIL_INLINE T name##_work_group_reduce_first(T value, uint count, local T* scratch TAKE(C)) {         \
        count = clamp(count, 1u, rondo_group_size());                                                             \
        name##_detail_scan_sub_groups(value, count, scratch PASS(C));                                             \
        T total = scratch[rondo_detail_total_slot(0, count)];                                                     \
        for (uint i = 1; i * RONDO_SUB_GROUP_SIZE < count; ++i) {                                                 \
            total = name##_detail_combine(total, scratch[rondo_detail_total_slot(i, count)] PASS(C));             \
        }                                                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                             \
        return total;                                                                                             \
    }                                                                                                             \
    RONDO_DETAIL_INLINE T name##_work_group_reduce(T value, local T* scratch TAKE(C)) {                           \
        return name##_work_group_reduce_first(value, rondo_group_size(), scratch PASS(C));                        \
    }                                                                                                             \
    RONDO_DETAIL_INLINE T name##_work_group_preceding(T value, T* total, local T* scratch TAKE(C)) {              \
        const uint count = rondo_group_size();                                                                    \
        T result = name##_detail_scan_sub_groups(value, count, scratch PASS(C));                                  \
        T running = scratch[rondo_detail_total_slot(0, count)];                                                   \
        T before = running;                                                                                       \
        for (uint i = 1; i < rondo_sub_group_count(); ++i) {                                                      \
            if (i == rondo_sub_group_id()) before = running;                                                      \
            running = name##_detail_combine(running, scratch[rondo_detail_total_slot(i, count)] PASS(C));         \
        }                                                                                                         \
        if (rondo_lane() == 0) {                                                                                  \
            result = before;                                                                                      \
        } else if (rondo_sub_group_id() > 0) {                                                                    \
            result = name##_detail_combine(before, result PASS(C));                                               \
        }                                                                                                         \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                             \
        *total = running;                                                                                         \
        return result;                                                                                            \
    }                                                                                                             \
    RONDO_DETAIL_INLINE T name##_work_group_inclusive_scan(T value, local T* scratch TAKE(C)) {                   \
        T total;                                                                                                  \
        const T before = name##_work_group_preceding(value, &total, scratch PASS(C));                             \
        if (rondo_local_id() == 0) return value;                                                                  \
        return name##_detail_combine(before, value PASS(C));                                                      \
    }                                                                                                             \
    RONDO_DETAIL_INLINE T name##_work_group_exclusive_scan(T value, T init, T* total, local T* scratch TAKE(C)) { \
        const T before = name##_work_group_preceding(value, total, scratch PASS(C));                              \
        if (rondo_local_id() == 0) return init;                                                                   \
        return name##_detail_combine(init, before PASS(C));                                                       \
    }

#endif

// Operations among the 32 work-items of a sub-group: warp instructions on NVIDIA, the shuffle extensions where a
// device has them, local memory elsewhere.
//
// A sub-group is 32 consecutive work-items, by linear local id; a group's last one may be shorter. Every work-item of
// the work-group must reach each call, unless RONDO_SUB_GROUP_NATIVE is 1: then each sub-group may go its own way.
// `scratch` is `local T scratch[RONDO_SUB_GROUP_SCRATCH(group size)]`, and is free again when a call returns.
//
// If every group has one dimension and one size, define RONDO_GROUP_SIZE as that size before the include. The checks
// for a short sub-group then compile to nothing.
#ifndef RONDO_SUB_GROUP_CL
#define RONDO_SUB_GROUP_CL

#define RONDO_SUB_GROUP_SIZE 32

#if defined(RONDO_NVIDIA)
#define RONDO_SUB_GROUP_NATIVE 1
#define RONDO_SUB_GROUP_SCRATCH(group_size) 1
#else
#define RONDO_SUB_GROUP_NATIVE 0
#define RONDO_SUB_GROUP_SCRATCH(group_size) (group_size)
#endif

// Names that start with rondo_detail or RONDO_DETAIL are not API.

// PoCL 3.1 and Intel's CPU runtime can lose a struct that passes through a function with a barrier, unless that is
// inlined early. Oclgrind cannot run such a function once it is inlined.
#if defined(RONDO_CPU) || defined(cl_intel_subgroups)
#define RONDO_DETAIL_INLINE static inline __attribute__((always_inline))
#else
#define RONDO_DETAIL_INLINE static inline
#endif

// The linear local id, and the number of work-items in the group.
#ifdef RONDO_GROUP_SIZE
static inline uint rondo_local_id(void) {
    return (uint)get_local_id(0);
}
static inline uint rondo_group_size(void) {
    return RONDO_GROUP_SIZE;
}
#else
static inline uint rondo_local_id(void) {
    return (uint)((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0));
}
static inline uint rondo_group_size(void) {
    return (uint)(get_local_size(0) * get_local_size(1) * get_local_size(2));
}
#endif

static inline uint rondo_lane(void) {
    return rondo_local_id() % RONDO_SUB_GROUP_SIZE;
}

static inline uint rondo_sub_group_id(void) {
    return rondo_local_id() / RONDO_SUB_GROUP_SIZE;
}

static inline uint rondo_sub_group_count(void) {
    return (rondo_group_size() + RONDO_SUB_GROUP_SIZE - 1) / RONDO_SUB_GROUP_SIZE;
}

// The number of lanes in this sub-group: 32, or fewer in a group's last one.
static inline uint rondo_sub_group_size(void) {
    if (rondo_group_size() % RONDO_SUB_GROUP_SIZE == 0) return RONDO_SUB_GROUP_SIZE;
    return min(rondo_group_size() - (rondo_local_id() - rondo_lane()), (uint)RONDO_SUB_GROUP_SIZE);
}

// A bit for each lane before this one.
static inline uint rondo_lanes_below(void) {
    return (1u << rondo_lane()) - 1;
}

// Orders the sub-group's accesses to local memory.
RONDO_DETAIL_INLINE void rondo_sub_group_barrier(void) {
#if RONDO_SUB_GROUP_NATIVE
    __asm__ volatile("bar.warp.sync 0xffffffff;" : : : "memory");
#else
    barrier(CLK_LOCAL_MEM_FENCE);
#endif
}

// RONDO_DETAIL_IN_STEP is true where rondo_detail_shuffle works; otherwise values go through local memory. It is the
// same for all work-items of a group, so a branch on it may hold a barrier.
#if RONDO_SUB_GROUP_NATIVE
#define RONDO_DETAIL_IN_STEP 1
// The lanes that a short warp lacks count as having exited, so the full mask is right for it too.
static inline uint rondo_detail_shuffle(uint word, uint lane) {
    uint result;
    __asm__ volatile("shfl.sync.idx.b32 %0, %1, %2, 31, 0xffffffff;" : "=r"(result) : "r"(word), "r"(lane));
    return result;
}
#elif !defined(RONDO_CPU) && \
    (defined(cl_intel_subgroups) || (defined(cl_khr_subgroup_shuffle) && __OPENCL_C_VERSION__ >= 200))
// Use the device's shuffle if groups have one dimension, and its sub-groups are a multiple of 32 wide and hold the
// work-items in their order. OpenCL does not promise the last, so the back end tries it when it meets this macro.
// Not on a CPU: PoCL builds sub-groups out of barriers, and PoCL 6 aborts on those in a branch.
#define RONDO_DETAIL_IN_STEP                                                              \
    (__RONDO_LINEAR_SUB_GROUPS && get_max_sub_group_size() % RONDO_SUB_GROUP_SIZE == 0 && \
     get_local_size(0) == rondo_group_size())
static inline uint rondo_detail_shuffle(uint word, uint lane) {
    const uint source = get_sub_group_local_id() - rondo_lane() + lane % RONDO_SUB_GROUP_SIZE;
#ifdef cl_intel_subgroups
    return intel_sub_group_shuffle(word, source);
#else
    return sub_group_shuffle(word, source);
#endif
}
#else
#define RONDO_DETAIL_IN_STEP 0
static inline uint rondo_detail_shuffle(uint word, uint lane) {
    return word;
}
#endif

// Defines, for any type T:
//
//     T name_shuffle(T value, uint lane, local T* scratch)         the value of `lane`; unspecified if there is none
//     T name_shuffle_up(T value, uint delta, local T* scratch)     of the lane `delta` before, else its own
//     T name_shuffle_down(T value, uint delta, local T* scratch)   of the lane `delta` after, else its own
//     T name_shuffle_xor(T value, uint mask, local T* scratch)     of lane `rondo_lane() ^ mask`, else its own
#define RONDO_DEFINE_SHUFFLES(name, T)                                                                      \
    RONDO_DETAIL_INLINE T name##_shuffle(T value, uint lane, local T* scratch) {                            \
        if (RONDO_DETAIL_IN_STEP) {                                                                         \
            union {                                                                                         \
                uint words[(sizeof(T) + 3) / 4];                                                            \
                T whole;                                                                                    \
            } parts;                                                                                        \
            parts.words[(sizeof(T) - 1) / 4] = 0;                                                           \
            parts.whole = value;                                                                            \
            _Pragma("unroll") for (uint i = 0; i < (sizeof(T) + 3) / 4; ++i) {                              \
                parts.words[i] = rondo_detail_shuffle(parts.words[i], lane);                                \
            }                                                                                               \
            value = parts.whole;                                                                            \
        } else {                                                                                            \
            scratch[rondo_local_id()] = value;                                                              \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
            value = scratch[rondo_local_id() - rondo_lane() + min(lane, rondo_sub_group_size() - 1)];       \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                   \
        }                                                                                                   \
        return value;                                                                                       \
    }                                                                                                       \
    RONDO_DETAIL_INLINE T name##_shuffle_up(T value, uint delta, local T* scratch) {                        \
        const uint lane = rondo_lane();                                                                     \
        return name##_shuffle(value, delta <= lane ? lane - delta : lane, scratch);                         \
    }                                                                                                       \
    RONDO_DETAIL_INLINE T name##_shuffle_down(T value, uint delta, local T* scratch) {                      \
        const uint lane = rondo_lane();                                                                     \
        return name##_shuffle(value, delta < rondo_sub_group_size() - lane ? lane + delta : lane, scratch); \
    }                                                                                                       \
    RONDO_DETAIL_INLINE T name##_shuffle_xor(T value, uint mask, local T* scratch) {                        \
        const uint other = rondo_lane() ^ mask;                                                             \
        return name##_shuffle(value, other < rondo_sub_group_size() ? other : rondo_lane(), scratch);       \
    }

// rondo_shuffle, rondo_shuffle_up, rondo_shuffle_down and rondo_shuffle_xor.
RONDO_DEFINE_SHUFFLES(rondo, uint)

// A bit for each lane whose `word` is `wanted`.
RONDO_DETAIL_INLINE uint rondo_detail_lanes_with(uint word, uint wanted, local uint* scratch) {
    uint lanes = 0;
    scratch[rondo_local_id()] = word;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint lane = 0; lane < rondo_sub_group_size(); ++lane) {
        lanes |= (uint)(scratch[rondo_local_id() - rondo_lane() + lane] == wanted) << lane;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return lanes;
}

// A bit for each lane whose `condition` holds.
RONDO_DETAIL_INLINE uint rondo_ballot(bool condition, local uint* scratch) {
#if RONDO_SUB_GROUP_NATIVE
    uint lanes;
    __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                     : "=r"(lanes)
                     : "r"((uint)condition));
    return lanes;
#else
    return rondo_detail_lanes_with(condition, 1, scratch);
#endif
}

// A bit for each lane whose `value` has the same low `bits` bits (1 to 32) as this lane's.
RONDO_DETAIL_INLINE uint rondo_match(uint value, uint bits, local uint* scratch) {
#if RONDO_SUB_GROUP_NATIVE
    // NVIDIA's match instruction takes a round for each distinct value, so one ballot for each bit is faster.
    uint lanes = 0xffffffffu >> (RONDO_SUB_GROUP_SIZE - rondo_sub_group_size());
#pragma unroll
    for (uint bit = 0; bit < bits; ++bit) {
        uint alike;
        __asm__ volatile(
            "{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; @!p not.b32 %0, %0; }"
            : "=r"(alike)
            : "r"(value & (1u << bit)));
        lanes &= alike;
    }
    return lanes;
#else
    const uint low = value & (0xffffffffu >> (32 - bits));
    return rondo_detail_lanes_with(low, low, scratch);
#endif
}

#define RONDO_ADD(a, b) ((a) + (b))

// Defines the shuffles of T and, for an associative function or macro `combine(a, b)`, which need not commute:
//
//     T name_sub_group_reduce(T value, local T* scratch)                    over all lanes, to every lane
//     T name_sub_group_reduce_first(T value, uint count, local T* scratch)  over the first `count` (at least 1)
//     T name_sub_group_inclusive_scan(T value, local T* scratch)
//     T name_sub_group_exclusive_scan(T value, T init, local T* scratch)
#define RONDO_DEFINE_SUB_GROUP_OPS(name, T, combine)        \
    RONDO_DETAIL_INLINE T name##_detail_combine(T a, T b) { \
        return combine(a, b);                               \
    }                                                       \
    RONDO_DETAIL_SUB_GROUP_OPS(name, T, void, RONDO_DETAIL_NOTHING, RONDO_DETAIL_NOTHING)

// The same for `combine(a, b, context)`. Each reduce and scan takes a `Context` as its last argument.
#define RONDO_DEFINE_SUB_GROUP_OPS_WITH(name, T, combine, Context)           \
    RONDO_DETAIL_INLINE T name##_detail_combine(T a, T b, Context context) { \
        return combine(a, b, context);                                       \
    }                                                                        \
    RONDO_DETAIL_SUB_GROUP_OPS(name, T, Context, RONDO_DETAIL_TAKE, RONDO_DETAIL_PASS)

#define RONDO_DETAIL_NOTHING(Context)
#define RONDO_DETAIL_TAKE(Context) , Context context
#define RONDO_DETAIL_PASS(Context) , context

#define RONDO_DETAIL_SUB_GROUP_OPS(name, T, C, TAKE, PASS)                                                       \
    RONDO_DEFINE_SHUFFLES(name, T)                                                                               \
    /* Combines the first `count` lanes through local memory. */                                                 \
    RONDO_DETAIL_INLINE T name##_detail_fold(T value, uint count, local T* scratch TAKE(C)) {                    \
        const uint first = rondo_local_id() - rondo_lane();                                                      \
        scratch[rondo_local_id()] = value;                                                                       \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
        T result = scratch[first];                                                                               \
        for (uint lane = 1; lane < count; ++lane) {                                                              \
            result = name##_detail_combine(result, scratch[first + lane] PASS(C));                               \
        }                                                                                                        \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                            \
        return result;                                                                                           \
    }                                                                                                            \
    RONDO_DETAIL_INLINE T name##_sub_group_reduce_first(T value, uint count, local T* scratch TAKE(C)) {         \
        count = min(count, rondo_sub_group_size());                                                              \
        if (!RONDO_DETAIL_IN_STEP) return name##_detail_fold(value, count, scratch PASS(C));                     \
        _Pragma("unroll") for (uint step = 0; step < 5; ++step) {                                                \
            const uint other = rondo_lane() + (1u << step);                                                      \
            const T after = name##_shuffle(value, other, scratch);                                               \
            if (other < count) value = name##_detail_combine(value, after PASS(C));                              \
        }                                                                                                        \
        return name##_shuffle(value, 0, scratch);                                                                \
    }                                                                                                            \
    RONDO_DETAIL_INLINE T name##_sub_group_reduce(T value, local T* scratch TAKE(C)) {                           \
        return name##_sub_group_reduce_first(value, RONDO_SUB_GROUP_SIZE, scratch PASS(C));                      \
    }                                                                                                            \
    RONDO_DETAIL_INLINE T name##_sub_group_inclusive_scan(T value, local T* scratch TAKE(C)) {                   \
        if (!RONDO_DETAIL_IN_STEP) return name##_detail_fold(value, rondo_lane() + 1, scratch PASS(C));          \
        _Pragma("unroll") for (uint step = 0; step < 5; ++step) {                                                \
            const T before = name##_shuffle(value, rondo_lane() - (1u << step), scratch);                        \
            if (rondo_lane() >= 1u << step) value = name##_detail_combine(before, value PASS(C));                \
        }                                                                                                        \
        return value;                                                                                            \
    }                                                                                                            \
    RONDO_DETAIL_INLINE T name##_sub_group_exclusive_scan(T value, T init, local T* scratch TAKE(C)) {           \
        const T before = name##_shuffle_up(name##_sub_group_inclusive_scan(value, scratch PASS(C)), 1, scratch); \
        if (rondo_lane() == 0) return init;                                                                      \
        return name##_detail_combine(init, before PASS(C));                                                      \
    }

#endif

#ifdef PLAYS_WAVES
// A GPU whose sub-groups have 64 lanes in some launches, and 16 in others. Its shuffle only names the lane to read.
#undef RONDO_CPU
#undef cl_intel_subgroups
#define cl_intel_subgroups 1
#define __RONDO_LINEAR_SUB_GROUPS 1
#define get_max_sub_group_size() (get_local_size(0) > 64 ? 64u : 16u)
#define get_sub_group_local_id() ((uint)get_local_id(0) % get_max_sub_group_size())
#define intel_sub_group_shuffle(word, source) (source)
#ifdef ONLY_SIZE
// With the barriers of the played shuffle in a branch, the default method of PoCL 3.1 gives wrong words.
#define get_local_size(dimension) ((dimension) == 0 ? ONLY_SIZE : 1)
#endif
#endif

#include <rondo/work_group.cl>

#define MOST_ITEMS 128

#ifdef WIDTH
#define GROUP_KERNEL kernel __attribute__((intel_reqd_sub_group_size(WIDTH)))
// The flags can hide Intel's CPU runtime from the header, which then would not inline for it.
#undef RONDO_DETAIL_INLINE
#define RONDO_DETAIL_INLINE static inline __attribute__((always_inline))
#else
#define GROUP_KERNEL kernel
#endif

// The map x -> scale * x + shift; composing two does not commute. Its size is no multiple of a word.
typedef struct {
    ushort scale, shift, length;
} Map;

static inline Map compose(Map a, Map b) {
    const Map c = {(ushort)((uint)a.scale * b.scale), (ushort)((uint)a.shift * b.scale + b.shift),
                   (ushort)(a.length + b.length)};
    return c;
}

#ifdef PLAYS_WAVES
// Without `volatile`, the default method of PoCL 7.1 gives wrong words.
RONDO_DETAIL_INLINE uint read_lane_of_wave(uint word, uint source, volatile local Map* words) {
    const uint id = rondo_local_id();
    words[id].scale = (ushort)word;
    words[id].shift = (ushort)(word >> 16);
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint other = id - get_sub_group_local_id() + source % get_max_sub_group_size();
    word = words[other].scale | (uint)words[other].shift << 16;
    barrier(CLK_LOCAL_MEM_FENCE);
    return word;
}

// The operations on a Map then shuffle through a second half of their scratch memory.
#define rondo_detail_shuffle(word, lane) read_lane_of_wave(word, rondo_detail_shuffle(0, lane), scratch + MOST_ITEMS)
#undef RONDO_WORK_GROUP_SCRATCH
#define RONDO_WORK_GROUP_SCRATCH(group_size) (2 * (group_size))
#endif

RONDO_DEFINE_WORK_GROUP_OPS(map, Map, compose)

GROUP_KERNEL void exchange(global const uint* in, global uint8* out) {
    local uint scratch[RONDO_SUB_GROUP_SCRATCH(MOST_ITEMS)];
    const uint value = in[rondo_local_id()];
    uint8 result;
    result.s0 = rondo_shuffle(value, rondo_sub_group_size() - 1 - rondo_lane(), scratch);
    result.s1 = rondo_shuffle_up(value, 3, scratch);
    result.s2 = rondo_shuffle_down(value, 3, scratch);
    result.s3 = rondo_shuffle_xor(value, 5, scratch);
    result.s4 = rondo_ballot(value & 16, scratch);
    result.s5 = rondo_match(value, 3, scratch);
    result.s6 = rondo_lanes_below();
    result.s7 = rondo_sub_group_id() * 100 + rondo_sub_group_count();
    out[rondo_local_id()] = result;
}

GROUP_KERNEL void combine_in_sub_groups(global const Map* in, global Map* out, Map init, uint count) {
#ifdef PLAYS_WAVES
    local Map scratch[2 * MOST_ITEMS];
#else
    local Map scratch[RONDO_SUB_GROUP_SCRATCH(MOST_ITEMS)];
#endif
    const Map value = in[rondo_local_id()];
    out += 4 * rondo_local_id();
    out[0] = map_sub_group_reduce(value, scratch);
    out[1] = map_sub_group_reduce_first(value, count, scratch);
    out[2] = map_sub_group_inclusive_scan(value, scratch);
    out[3] = map_sub_group_exclusive_scan(value, init, scratch);
}

GROUP_KERNEL void combine_in_group(global const Map* in, global Map* out, Map init, uint count) {
    local Map scratch[RONDO_WORK_GROUP_SCRATCH(MOST_ITEMS)];
    const Map value = in[rondo_local_id()];
    Map total;
    out += 4 * rondo_local_id();
    out[1] = map_work_group_reduce_first(value, count, scratch);
    out[2] = map_work_group_inclusive_scan(value, scratch);
    out[3] = map_work_group_exclusive_scan(value, init, &total, scratch);
    out[0] = total;
}

#if defined(WIDTH) || defined(PLAYS_WAVES)
GROUP_KERNEL void tell_path(global uint* out) {
    out[0] = get_max_sub_group_size();
    out[1] = RONDO_DETAIL_IN_STEP;
}
#endif

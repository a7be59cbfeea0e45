#include <rondo/work_group.cl>

#define MOST_ITEMS 128

// Of two maps x -> scale * x + shift, each with its scale in the high half of a word. It does not commute.
static inline uint compose(uint a, uint b) {
    return (a >> 16) * (b >> 16) << 16 | (((a & 0xffff) * (b >> 16) + b) & 0xffff);
}

RONDO_DEFINE_WORK_GROUP_OPS(maps, uint, compose)

kernel void exchange(global const uint* in, global uint* out) {
    local uint scratch[RONDO_SUB_GROUP_SCRATCH(MOST_ITEMS)];
    const size_t i = get_global_id(0);
    out[3 * i] = rondo_shuffle_xor(in[i], 21, scratch);
    out[3 * i + 1] = rondo_ballot(in[i] & 1, scratch);
    out[3 * i + 2] = rondo_match(in[i], 2, scratch);
}

kernel void combine(global const uint* in, global uint* out) {
    local uint scratch[RONDO_WORK_GROUP_SCRATCH(MOST_ITEMS)];
    const size_t i = get_global_id(0);
    out[3 * i] = maps_sub_group_inclusive_scan(in[i], scratch);
    out[3 * i + 1] = maps_work_group_inclusive_scan(in[i], scratch);
    out[3 * i + 2] = maps_work_group_reduce(in[i], scratch);
}

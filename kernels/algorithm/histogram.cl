// Counts the elements of `Input` by `bin_of(x)`, into cleared bins of BIN_WORDS words each.
//
// With COUNTERS, a group counts in that many words of local memory first. They hold `1 << copy_bits` copies of each
// bin, so that work-items that meet the same value do not wait for each other.
#include "tile.cl"

DEFINE_PACK(InputPack, input_pack, Input, PACK)

// 64-bit atomics are optional, so the add that wraps a low word carries into the high one.
static inline void add_to_bin(global uint* bins, ulong bin, uint amount) {
    const uint before = atomic_add(bins + bin * BIN_WORDS, amount);
    if (BIN_WORDS == 2 && before + amount < amount) atomic_inc(bins + bin * BIN_WORDS + 1);
}

typedef struct {
    global uint* bins;
    ulong bin_count;
    local uint* counters;
    uint copy_bits;
} Tally;

static inline void count_element(Tally tally, Input x, uint copy, Context context) {
    const ulong bin = (ulong)bin_of(x, context);
    if (bin >= tally.bin_count) return;
#if COUNTERS == 0
    add_to_bin(tally.bins, bin, 1);
#else
    local uint* counter = tally.counters + ((uint)bin << tally.copy_bits) + (copy & ((1u << tally.copy_bits) - 1));
#if GROUP_SIZE > 1
    atomic_inc(counter);
#else
    ++*counter;
#endif
#endif
}

static inline void count_tile(Tally tally, global const Input* in, uint size, Context context) {
    const uint id = rondo_local_id();
#if GROUP_SIZE > 1
    if (size == TILE && input_pack_is_aligned(in)) {
        InputPack packs[ITEMS / PACK];
        UNROLLED for (uint pack = 0; pack < ITEMS / PACK; ++pack) {
            input_pack_load(&packs[pack], in + (pack * GROUP_SIZE + id) * PACK, true);
        }
        UNROLLED for (uint i = 0; i < ITEMS; ++i) count_element(tally, packs[i / PACK].items[i % PACK], id, context);
        return;
    }
#endif
    for (uint i = id; i < size; i += GROUP_SIZE) count_element(tally, in[i], i, context);
}

// No group may get 2^32 elements.
TILE_KERNEL void count_tiles(global const Input* in, ulong count, global uint* bins, ulong bin_count,
                             uint copy_bits OP_PARAMETERS) {
    local uint counters[COUNTERS > 0 ? COUNTERS : 1];
    const Context context = OP_CONTEXT;
    const Tally tally = {bins, bin_count, counters, copy_bits};
    const uint id = rondo_local_id();
#if COUNTERS > 0
    for (uint i = id; i < (uint)bin_count << copy_bits; i += GROUP_SIZE) counters[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
#endif

    for (ulong start = get_group_id(0) * TILE; start < count; start += get_num_groups(0) * TILE) {
        count_tile(tally, in + start, (uint)min(count - start, (ulong)TILE), context);
    }

#if COUNTERS > 0
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint copies = 1u << copy_bits;
    for (uint bin = id; bin < (uint)bin_count; bin += GROUP_SIZE) {
        uint amount = 0;
        // Each work-item starts at another copy, and so in another bank.
        for (uint i = 0; i < copies; ++i) amount += counters[(bin << copy_bits) + ((id + i) & (copies - 1))];
        if (amount > 0) add_to_bin(bins, bin, amount);
    }
#endif
}

// A stable merge sort in local memory, for short segments and small inputs. A tile that holds only tiny segments is
// sorted by swapping neighbours instead. ITEMS is at most 31.
//
// A head is a position at which a segment starts. A key's origin is its position in the tile before the sort.

#include "segment_map.cl"
#include "sort_key.cl"

#define NO_HEAD 0xFFFFu

// An integer key can be had back from its ordinal. A float's bits and a value are fetched from where the key was.
#define TRACKS_ORIGINS (KEY_IS_FLOAT || HAS_VALUES)

typedef struct {
    Ordinal ordinals[TILE + 1];  // A merge looks one past its last key.
    ushort origins[TRACKS_ORIGINS ? TILE : 1];
    ushort first_heads[GROUP_SIZE];  // Of the run that each work-item is a part of.
    ushort last_heads[GROUP_SIZE];
} TileMemory;

/// A work-item's ITEMS neighbouring positions.
typedef struct {
    Ordinal ordinals[ITEMS];
    uint origins[ITEMS];
} Items;

void publish(local TileMemory* memory, const Items* items) {
    const uint first = (uint)get_local_id(0) * ITEMS;
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) {
        memory->ordinals[first + i] = items->ordinals[i];
        if (TRACKS_ORIGINS) memory->origins[first + i] = (ushort)items->origins[i];
    }
}

/// Puts each pair of neighbours in order, from the pair that starts at item `first`. Equal keys stay as they are, and
/// nothing crosses a position whose bit is set in `heads`.
void order_pairs(Items* items, uint heads, uint first) {
    UNROLLED
    for (uint i = first + 1; i < ITEMS; i += 2) {
        const Ordinal left = items->ordinals[i - 1];
        const Ordinal right = items->ordinals[i];
        const uint left_origin = items->origins[i - 1];
        const uint right_origin = items->origins[i];
        const bool swaps = ((heads & (1u << i)) == 0) & (right < left);
        items->ordinals[i - 1] = swaps ? right : left;
        items->ordinals[i] = swaps ? left : right;
        items->origins[i - 1] = swaps ? right_origin : left_origin;
        items->origins[i] = swaps ? left_origin : right_origin;
    }
}

/// Sorts a work-item's own items, by odd-even transposition.
void sort_items(Items* items, uint heads) {
    UNROLLED
    for (uint turn = 0; turn < ITEMS; ++turn) order_pairs(items, heads, turn % 2);
}

/// Orders the two pairs that lie across this work-item and its neighbours. Bit ITEMS of `heads` stands for the
/// next work-item's first position. ITEMS is at least 2.
void order_across_work_items(local TileMemory* memory, Items* items, uint heads, uint size) {
    const uint first = (uint)get_local_id(0) * ITEMS;
    const uint last = first + ITEMS - 1;
    memory->ordinals[first] = items->ordinals[0];
    memory->ordinals[last] = items->ordinals[ITEMS - 1];
    if (TRACKS_ORIGINS) {
        memory->origins[first] = (ushort)items->origins[0];
        memory->origins[last] = (ushort)items->origins[ITEMS - 1];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (first < size && (heads & 1) == 0 && items->ordinals[0] < memory->ordinals[first - 1]) {
        items->ordinals[0] = memory->ordinals[first - 1];
        if (TRACKS_ORIGINS) items->origins[0] = memory->origins[first - 1];
    }
    if (last + 1 < size && (heads >> ITEMS) == 0 && memory->ordinals[last + 1] < items->ordinals[ITEMS - 1]) {
        items->ordinals[ITEMS - 1] = memory->ordinals[last + 1];
        if (TRACKS_ORIGINS) items->origins[ITEMS - 1] = memory->origins[last + 1];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// The next key of the left run, once the merge of [begin, middle) and [middle, end) has got to `position`.
uint split_merge(local const Ordinal* ordinals, uint begin, uint middle, uint end, uint position) {
    const uint cursor_sum = middle + position;
    uint low = max(begin + end, cursor_sum) - end;
    uint high = min(position, middle);
    while (low < high) {
        const uint probe = (low + high) / 2;
        const bool is_taken = ordinals[probe] <= ordinals[cursor_sum - 1 - probe];
        low = is_taken ? probe + 1 : low;
        high = is_taken ? high : probe;
    }
    return low;
}

/// Gives `items` their part of the merge of [begin, middle) and [middle, end). Keys outside these keep their places.
void merge_items(local const TileMemory* memory, Items* items, uint begin, uint middle, uint end) {
    const uint first = (uint)get_local_id(0) * ITEMS;
    uint left = first > begin ? split_merge(memory->ordinals, begin, middle, end, first) : first;
    uint right = middle + first - left;
    Ordinal left_ordinal = memory->ordinals[left];
    Ordinal right_ordinal = memory->ordinals[right];
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) {
        const bool takes_right = (left >= middle) | ((left >= begin) & (right < end) & (right_ordinal < left_ordinal));
        const uint taken = takes_right ? right : left;
        items->ordinals[i] = takes_right ? right_ordinal : left_ordinal;
        if (TRACKS_ORIGINS) items->origins[i] = memory->origins[taken];
        const Ordinal next = memory->ordinals[taken + 1];
        left += !takes_right;
        right += takes_right;
        left_ordinal = takes_right ? left_ordinal : next;
        right_ordinal = takes_right ? next : right_ordinal;
    }
}

/// Brings `size` keys into `memory`. The positions after them get keys that sort last.
void load_tile(local TileMemory* memory, global const Key* keys, uint size, Ordinal flip) {
    const uint id = (uint)get_local_id(0);
    const int left = (int)size - (int)id;
    Key loaded[ITEMS];
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) loaded[i] = i * GROUP_SIZE < left ? (keys + id)[i * GROUP_SIZE] : last_key(flip);
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) (memory->ordinals + id)[i * GROUP_SIZE] = ordinal_of(loaded[i], flip);
    if (id == 0) memory->ordinals[TILE] = 0;
}

/// Gives each work-item its part of a tile that was loaded before the last barrier.
void take_items(local const TileMemory* memory, Items* items) {
    const uint id = (uint)get_local_id(0);
    UNROLLED
    for (uint i = 0; i < ITEMS; ++i) {
        items->ordinals[i] = memory->ordinals[id * ITEMS + i];
        items->origins[i] = id * ITEMS + i;
    }
}

/// Sorts each segment among the first `size` items, and leaves all items in `memory`. Bit i of `heads` starts a segment
/// at the work-item's i-th position.
///
/// Runs double in length as in any merge sort, but only the segment that lies across two runs has to be merged.
void merge_sort(local TileMemory* memory, Items* items, uint size, uint heads) {
    const uint id = (uint)get_local_id(0);
    const uint first = id * ITEMS;
    if (first < size) sort_items(items, heads);
    publish(memory, items);

    uint first_head = heads ? first + lowest_bit(heads) : NO_HEAD;
    uint last_head = heads ? first + highest_bit(heads) : 0;
    for (uint run = 1; run * ITEMS < size; run *= 2) {
        memory->first_heads[id] = (ushort)first_head;
        memory->last_heads[id] = (ushort)last_head;
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint right_id = (id & ~(run - 1)) | run;
        const uint middle = right_id * ITEMS;
        bool merges = false;
        if (middle < size) {
            const uint begin = max((uint)memory->last_heads[right_id - 1], middle - run * ITEMS);
            const uint end = min((uint)memory->first_heads[right_id], min(middle + run * ITEMS, size));
            first_head = min(memory->first_heads[right_id - 1], memory->first_heads[right_id]);
            last_head = max(memory->last_heads[right_id - 1], memory->last_heads[right_id]);
            merges = end > middle && first < end && first + ITEMS > begin;
            if (merges) merge_items(memory, items, begin, middle, end);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        if (merges) publish(memory, items);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/// Writes out what merge_sort has left in `memory`. The outputs may be the inputs.
void store_tile(local const TileMemory* memory, global const Key* keys, global Key* keys_out,
                global const Value* values, global Value* values_out, uint size, Ordinal flip) {
    const uint id = (uint)get_local_id(0);
    const int left = (int)size - (int)id;
    Key sorted_keys[ITEMS];
    Value sorted_values[ITEMS];
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) {
        const uint origin = TRACKS_ORIGINS && i * GROUP_SIZE < left ? (memory->origins + id)[i * GROUP_SIZE] : 0;
        sorted_keys[i] = KEY_IS_FLOAT ? keys[origin] : (Key)((memory->ordinals + id)[i * GROUP_SIZE] ^ flip);
        if (HAS_VALUES) sorted_values[i] = values[origin];
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) {
        if (i * GROUP_SIZE < left) {
            (keys_out + id)[i * GROUP_SIZE] = sorted_keys[i];
            if (HAS_VALUES) (values_out + id)[i * GROUP_SIZE] = sorted_values[i];
        }
    }
}

#if SEGMENTED

#define LONGEST_TINY_SEGMENT 32

/// The length of the longest segment that starts at a set bit of `starts`, counted from position `first`. Any that is
/// not tiny counts as LONGEST_TINY_SEGMENT + 1.
uint longest_segment(global const uint* heads, ulong first, uint starts) {
    uint longest = 0;
    for (; starts != 0; starts &= starts - 1) {
        const uint later_heads = heads_from(heads, first + lowest_bit(starts) + 1, LONGEST_TINY_SEGMENT);
        longest = max(longest, lowest_bit(later_heads) + 1);
    }
    return longest;
}

/// How many sweeps sort any segment of up to `length` keys, or 0 if merging is better. A sweep orders the even pairs,
/// the odd pairs, and those across work-items. Transposition takes `length` steps and a sweep makes two, but a key that
/// moves down loses one at each boundary between work-items.
uint sweeps_for(uint length) {
    if (ITEMS < 2 || length > LONGEST_TINY_SEGMENT) return 0;
    const uint boundaries = (length + ITEMS - 2) / ITEMS;
    return (length + boundaries + 1) / 2;
}

/// Sorts the whole segments that fill `size` positions from `begin`, in place. If they `may_be_tiny`, `longest` is
/// raised to the length of the longest.
void sort_segments(local TileMemory* memory, bool may_be_tiny, local uint* longest, global Key* keys,
                   global Value* values, global const uint* heads, ulong begin, uint size, Ordinal flip) {
    keys += begin;
    if (HAS_VALUES) values += begin;
    load_tile(memory, keys, size, flip);

    const uint first = (uint)get_local_id(0) * ITEMS;
    const uint own_count = min(sub_sat(size, first), (uint)ITEMS);
    // One bit more tells whether the next work-item starts with a head.
    const uint near_heads = own_count > 0 ? heads_from(heads, begin + first, ITEMS + 1) : 0;
    const uint own_heads = near_heads & ((1u << own_count) - 1);
    if (may_be_tiny) atomic_max(longest, longest_segment(heads, begin + first, own_heads));
    barrier(CLK_LOCAL_MEM_FENCE);

    Items items;
    take_items(memory, &items);
    const uint sweeps = may_be_tiny ? sweeps_for(*longest) : 0;
#pragma unroll 1
    for (uint sweep = 0; sweep < sweeps; ++sweep) {
        order_pairs(&items, near_heads, 0);
        order_pairs(&items, near_heads, 1);
        order_across_work_items(memory, &items, near_heads, size);
    }
    // After sweeps this only publishes the items. A loop that does not run is safer around a barrier than a branch.
    merge_sort(memory, &items, sweeps == 0 ? size : 0, own_heads);
    store_tile(memory, keys, keys, values, values, size, flip);
}

/// Each group sorts the segments that begin in its `window` positions and fit in a tile. `window` is at most TILE.
TILE_KERNEL void sort_short_segments(
    global Key* keys, global Value* values, ulong count, uint window, global const uint* heads,
    global const Census* census, Ordinal flip) {
    local TileMemory memory;
    local uint first_head, last_head;  // In the window.
    local uint next_head;              // The first after it.
    local uint words_without_heads;    // Of the window. It is 0 if all segments are tiny.
    local uint longest;
    const uint id = (uint)get_local_id(0);
    const ulong base = (ulong)get_group_id(0) * window;
    const bool is_faulty = census->faulty;
    if (id == 0) {
        first_head = UINT_MAX;
        last_head = 0;
        next_head = UINT_MAX;
        words_without_heads = 0;
        longest = 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const uint reach = (uint)min(count - base + 1, (ulong)window + TILE);
    for (uint position = id * 32; position < reach; position += GROUP_SIZE * 32) {
        const uint bits = heads_from(heads, base + position, reach - position);
        const uint inside = bits & (uint)((1UL << min(sub_sat(window, position), 32u)) - 1);
        if (inside) {
            atomic_min(&first_head, position + lowest_bit(inside));
            atomic_max(&last_head, position + highest_bit(inside));
        }
        if (bits != inside) atomic_min(&next_head, position + lowest_bit(bits ^ inside));
        if (bits == 0 && position + 32 <= min(window, reach)) atomic_inc(&words_without_heads);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // The last segment is sorted with the others if there is room, else after them, unless it is a long one.
    uint begin = is_faulty ? UINT_MAX : first_head;
    const uint end = next_head - last_head <= TILE ? next_head : last_head;
    while (begin < end) {
        const uint size = (end - begin <= TILE ? end : last_head) - begin;
        sort_segments(&memory, words_without_heads == 0, &longest, keys, values, heads, base + begin, size, flip);
        begin += size;
    }
}

#else

/// Sorts each tile by itself.
TILE_KERNEL void sort_tiles(
    global const Key* keys, global Key* keys_out, global const Value* values, global Value* values_out, uint count,
    Ordinal flip) {
    local TileMemory memory;
    const uint begin = (uint)get_group_id(0) * TILE;
    const uint size = min(count - begin, (uint)TILE);
    const uint first_value = HAS_VALUES ? begin : 0;
    load_tile(&memory, keys + begin, size, flip);
    barrier(CLK_LOCAL_MEM_FENCE);
    Items items;
    take_items(&memory, &items);
    merge_sort(&memory, &items, size, 0);
    store_tile(&memory, keys + begin, keys_out + begin, values + first_value, values_out + first_value, size, flip);
}

#define SEARCHES 8  // Run side by side, to hide each other's latency.

/// Merges a few sorted tiles in one step: a key's place is the number of keys that come before it in all of them.
kernel void merge_sorted_tiles(global const Key* keys, global Key* keys_out, global const Value* values,
                               global Value* values_out, uint count, Ordinal flip) {
    const uint index = (uint)get_global_id(0);
    const Key key = keys[index];
    const Ordinal ordinal = ordinal_of(key, flip);
    uint place = 0;
    for (uint begin = 0; begin < count; begin += SEARCHES * TILE) {
        uint before[SEARCHES];
        UNROLLED
        for (uint i = 0; i < SEARCHES; ++i) before[i] = 0;
        for (uint stride = 1u << (31 - clz((uint)TILE)); stride > 0; stride /= 2) {
            UNROLLED
            for (uint i = 0; i < SEARCHES; ++i) {
                const uint probe = begin + i * TILE + before[i] + stride - 1;
                const bool exists = (before[i] + stride <= TILE) & (probe < count);
                const Ordinal other = ordinal_of(keys[exists ? probe : index], flip);
                before[i] += exists & ((other < ordinal) | ((other == ordinal) & (probe < index))) ? stride : 0;
            }
        }
        UNROLLED
        for (uint i = 0; i < SEARCHES; ++i) place += before[i];
    }
    keys_out[place] = key;
    if (HAS_VALUES) values_out[place] = values[index];
}

#endif

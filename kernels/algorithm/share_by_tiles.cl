// A share for GPUs: the group scans a tile of items at a time, starting anew at each segment's head. Then a work-item
// for each segment that ends in the tile picks up its total. See shares.cl.
#pragma once

#define HEAD_WORDS ((ITEMS + 31) / 32)

typedef struct {
    Value items[TILE];                    // Then scanned within each work-item's ITEMS.
    Value through[GROUP_SIZE];            // The scan of a sub-group, at each work-item's last item.
    Value carries[2];                     // The open segment's total before this tile, and after it.
    uint heads[GROUP_SIZE * HEAD_WORDS];  // A bit for each item.
    uint open_segment;                    // The first that does not end in the tile.
    Value scratch[RONDO_SUB_GROUP_SCRATCH(GROUP_SIZE)];
    uint vote_scratch[RONDO_SUB_GROUP_SCRATCH(GROUP_SIZE)];
} WorkMemory;

/// Positions count from the share's first item, and segments from its first.
typedef struct {
    uint begin;
    uint size;
    uint first_segment;
    uint parity;
} Tile;

/// The tile from `begin`. It ends on a multiple of 32 items, so that the next one's reads are aligned.
uint tile_size_at(const Share* share, uint begin) {
    const uint misalignment = TILE % 32 == 0 ? (uint)(share->first_item + begin) % 32 : 0;
    return min(share->items - begin, TILE - misalignment);
}

/// A short tile is filled up with zeros, which are never combined.
void load_tile(const Problem* problem, const Share* share, uint begin, Item* items) {
    union {
        uchar bytes[sizeof(Item)];
        Item item;
    } zero = {{0}};
    const int left = (int)tile_size_at(share, begin) - (int)rondo_local_id();
    const ulong first = (ulong)share->first_item + begin + rondo_local_id();
    UNROLLED
    for (int i = 0; i < ITEMS; ++i) {
        items[i] = zero.item;
        if (i * GROUP_SIZE < left) items[i] = load_item(problem, first + i * GROUP_SIZE);
    }
}

/// Marks a head after each segment that ends in the tile, and finds the first that does not.
void mark_heads(const Problem* problem, const Share* share, Tile tile, local WorkMemory* memory) {
    global const Offset* offsets = problem->offsets + share->first_segment;
    const uint tile_end = tile.begin + tile.size;
#pragma unroll 1
    for (uint segment = tile.first_segment + rondo_local_id(); segment < share->segments; segment += GROUP_SIZE) {
        const uint begin = position_in(share, offset_at(offsets, segment));
        const uint end = position_in(share, offset_at(offsets + 1, segment));
        if (end > tile_end) {
            if (begin <= tile_end || segment == tile.first_segment) atomic_min(&memory->open_segment, segment);
            return;
        }
        const uint head = end - tile.begin;
        if (head < tile.size && end > begin) {
            atomic_or(&memory->heads[head / ITEMS * HEAD_WORDS + head % ITEMS / 32], 1u << (head % ITEMS % 32));
        }
    }
}

void scan_tile(const Problem* problem, Tile tile, local WorkMemory* memory) {
    const uint id = rondo_local_id();
    const bool has_items = id * ITEMS < tile.size;
    uint heads[HEAD_WORDS];
    uint any_head = 0;
    UNROLLED
    for (uint word = 0; word < HEAD_WORDS; ++word) {
        const uint present = min(sub_sat(tile.size, id * ITEMS + word * 32), 32u);
        const uint absent = (id + 1) * ITEMS > tile.size ? (uint)(~0UL << present) : 0;
        heads[word] = memory->heads[id * HEAD_WORDS + word] | absent;
        memory->heads[id * HEAD_WORDS + word] = 0;
        any_head |= heads[word];
    }

    local Value* items = memory->items + id * ITEMS;
    Value total;
    if (has_items) {
        total = items[0];
        UNROLLED
        for (uint i = 1; i < ITEMS; ++i) {
            const Value item = items[i];
            if (heads[i / 32] & (1u << i % 32)) {
                total = item;
            } else {
                total = join(total, item, problem);
            }
            items[i] = total;
        }
    }

    const uint lanes_with_heads = rondo_ballot(any_head != 0, memory->vote_scratch);
    const uint reach = rondo_lane() - highest_bit((lanes_with_heads & ~(~1u << rondo_lane())) | 1);
    UNROLLED
    for (uint distance = 1; distance < RONDO_SUB_GROUP_SIZE; distance *= 2) {
        const Value before = value_shuffle(total, rondo_lane() - distance, memory->scratch);
        if (has_items && distance <= reach) total = join(before, total, problem);
    }
    memory->through[id] = total;
}

/// The total of the share's items [begin, end), which are of one segment. The last of them is in the scanned tile.
Value total_of(const Problem* problem, Tile tile, local const WorkMemory* memory, uint begin, uint end) {
    const uint first_owner = sub_sat(begin, tile.begin) / ITEMS;
    uint owner = (end - 1 - tile.begin) / ITEMS;
    Value total = memory->items[end - 1 - tile.begin];
#pragma unroll 1
    while (owner > first_owner) {
        total = join(memory->through[owner - 1], total, problem);
        owner = (owner - 1) / RONDO_SUB_GROUP_SIZE * RONDO_SUB_GROUP_SIZE;
    }
    if (begin < tile.begin) total = join(memory->carries[tile.parity], total, problem);
    return total;
}

void end_segments(const Problem* problem, const Share* share, Tile tile, uint open_segment, local WorkMemory* memory,
                  local uint* faulty_segment) {
    global const Offset* offsets = problem->offsets + share->first_segment;
    const uint tile_end = tile.begin + tile.size;
#pragma unroll 1
    for (uint segment = tile.first_segment + rondo_local_id(); segment <= open_segment; segment += GROUP_SIZE) {
        const bool is_open = segment == open_segment;
        const Position begin = offset_at(offsets, segment);
        const Position end = offset_at(offsets, is_open ? segment : segment + 1);
        const uint from = position_in(share, begin);
        const uint to = is_open ? tile_end : position_in(share, end);
        const bool has_items = to > max(from, tile.begin);
        Value total;
        if (has_items) total = total_of(problem, tile, memory, from, to);
        if (!is_open) {
            end_segment(problem, share, segment, begin, end, total, faulty_segment);
        } else if (has_items && tile_end == share->items) {
            *share->carry = total;
        } else if (has_items) {
            memory->carries[tile.parity ^ 1] = total;
        }
    }
}

/// Adds `tiles` whole tiles from `tile.begin`, all within one segment, to the carry. Each sub-group goes through a part
/// of its own, and waits for no other. Returns whether an item was faulty.
bool reduce_stretch(const Problem* problem, const Share* share, Tile tile, uint tiles, local WorkMemory* memory) {
    const uint lanes = rondo_sub_group_size();
    const uint own = rondo_sub_group_id() * (RONDO_SUB_GROUP_SIZE * ITEMS);
    local Value* values = memory->items + own;
    ulong first = (ulong)share->first_item + tile.begin + own * tiles + rondo_lane();
    bool is_faulty = false;
    Value total;
#pragma unroll 1
    for (uint turn = 0; turn < tiles; ++turn, first += lanes * ITEMS) {
        Item items[ITEMS];
        UNROLLED
        for (uint i = 0; i < ITEMS; ++i) items[i] = load_item(problem, first + i * lanes);
        rondo_sub_group_barrier();
        UNROLLED
        for (uint i = 0; i < ITEMS; ++i) values[i * lanes + rondo_lane()] = value_of(problem, items[i], &is_faulty);
        rondo_sub_group_barrier();
        Value part = values[rondo_lane() * ITEMS];
        UNROLLED
        for (uint i = 1; i < ITEMS; ++i) part = join(part, values[rondo_lane() * ITEMS + i], problem);
        part = value_sub_group_reduce(part, memory->scratch, problem);
        total = turn == 0 ? part : join(total, part, problem);
    }
    if (rondo_lane() == 0) memory->through[rondo_sub_group_id()] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rondo_local_id() == 0) {
        for (uint i = 1; i < rondo_sub_group_count(); ++i) total = join(total, memory->through[i], problem);
        const uint begin = position_in(share, offset_at(problem->offsets, share->first_segment + tile.first_segment));
        if (begin < tile.begin) total = join(memory->carries[tile.parity], total, problem);
        memory->carries[tile.parity] = total;
    }
    return is_faulty;
}

/// Where the share's items of `segment` end.
uint end_in_share(const Problem* problem, const Share* share, uint segment) {
    if (segment == share->segments) return share->items;
    return position_in(share, offset_at(problem->offsets + 1, share->first_segment + segment));
}

void reduce_items(const Problem* problem, const Share* share, local WorkMemory* memory, local uint* faulty_segment,
                  local uint* faulty_item) {
    const uint id = rondo_local_id();
    for (uint word = 0; word < HEAD_WORDS; ++word) memory->heads[id * HEAD_WORDS + word] = 0;
    if (id == 0) memory->open_segment = share->segments;
    barrier(CLK_LOCAL_MEM_FENCE);

    Tile tile = {0, 0, 0, 0};
    bool is_faulty = false;
    // The next tile is fetched while this one is scanned: into the cache with STREAMS_ITEMS, else into registers.
    Item items[ITEMS];
    if (!STREAMS_ITEMS) load_tile(problem, share, 0, items);
    do {
        tile.size = tile_size_at(share, tile.begin);
        if (STREAMS_ITEMS) load_tile(problem, share, tile.begin, items);
        const uint next = tile.begin + tile.size;
        prefetch_items(problem, (ulong)share->first_item + next, min(share->items - next, (uint)TILE));
        mark_heads(problem, share, tile, memory);
        if (tile.size > 0) {
            UNROLLED
            for (uint i = 0; i < ITEMS; ++i) {
                memory->items[i * GROUP_SIZE + id] = value_of(problem, items[i], &is_faulty);
            }
        }
        if (!STREAMS_ITEMS) load_tile(problem, share, next, items);
        barrier(CLK_LOCAL_MEM_FENCE);

        const uint open_segment = memory->open_segment;
        const uint open_end = STREAMS_ITEMS ? end_in_share(problem, share, open_segment) : 0;
        if (STREAMS_ITEMS) {
            const uint likely_ends = min(share->segments - open_segment, open_segment - tile.first_segment + 32);
            PREFETCH(problem->offsets + share->first_segment + open_segment, likely_ends);
        }
        scan_tile(problem, tile, memory);
        barrier(CLK_LOCAL_MEM_FENCE);

        if (id == 0) memory->open_segment = share->segments;
        end_segments(problem, share, tile, open_segment, memory, faulty_segment);
        barrier(CLK_LOCAL_MEM_FENCE);

        tile.begin = next;
        tile.first_segment = open_segment;
        tile.parity ^= 1;
        // The segment's last item is left for a tile, which ends it.
        const uint stretch = sub_sat(open_end, tile.begin + 1) / TILE;
        if (STREAMS_ITEMS && stretch >= 2) {
            is_faulty |= reduce_stretch(problem, share, tile, stretch, memory);
            tile.begin += stretch * TILE;
        }
    } while (tile.begin < share->items);
    if (is_faulty) find_faulty_item(problem, share, faulty_item);
    barrier(CLK_LOCAL_MEM_FENCE);
}

// Keeps some elements of `Item`, in their order. One of three constants says which:
//
//     BY_TEST         those for which `test(x)` holds; with KEEP_REST the others follow them, also in order
//     BY_FLAG         those whose `Flag` is not zero
//     BY_DIFFERENCE   the first, and those for which `same(previous, x)` does not hold
#include "tile.cl"

typedef ulong Total;
#define combine_totals(a, b, context) ((a) + (b))
RONDO_DEFINE_WORK_GROUP_OPS_WITH(total, Total, combine_totals, Context)

#include "prefix.cl"

#if STAGED

RONDO_DEFINE_WORK_GROUP_OPS(kept, uint, RONDO_ADD)
DEFINE_TILE(ItemTile, item_tile, Item)
#if BY_FLAG
DEFINE_TILE(FlagTile, flag_tile, Flag)
#endif

typedef struct {
    ItemTile tile;
#if BY_FLAG
    FlagTile flags;
#endif
    uint counts[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
} Stage;

// A work-item's elements, with a bit for each that is kept.
typedef struct {
    Item items[ITEMS];
    uint marks[(ITEMS + 31) / 32];
} Run;

static inline bool is_marked(const Run* run, uint i) {
    return (run->marks[i / 32] & (1u << (i % 32))) != 0;
}

// Reads and marks this work-item's run of `tile`, and gives how many it keeps. It holds a barrier.
GROUP_FUNCTION uint mark_run(Run* run, global const Item* in, global const Flag* flags, uint tile, uint size,
                             local Stage* stage, Context context) {
    const size_t tile_start = (size_t)tile * TILE;
    const uint first = rondo_local_id() * ITEMS;
    item_tile_load(&stage->tile, in + tile_start, size);
#if BY_FLAG
    flag_tile_load(&stage->flags, flags + tile_start, size);
#elif BY_DIFFERENCE
    Item previous;
    if (first == 0) previous = in[tile_start - (tile > 0 ? 1 : 0)];
#endif
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // `out` may be `in`
#if BY_DIFFERENCE
    if (first > 0) previous = stage->tile.items[first - 1];
#endif

    UNROLLED for (uint word = 0; word < (ITEMS + 31) / 32; ++word) run->marks[word] = 0;
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        const Item item = stage->tile.items[first + i];
#if BY_TEST
        const bool keep = test(item, context);
#elif BY_FLAG
        const bool keep = stage->flags.items[first + i] != 0;
#else
        const bool keep = (i == 0 && first == 0 && tile == 0) || !same(previous, item, context);
        previous = item;
#endif
        run->items[i] = item;
        if (keep) run->marks[i / 32] |= 1u << (i % 32);
    }

    uint kept = 0;
    UNROLLED for (uint word = 0; word < (ITEMS + 31) / 32; ++word) {
        const uint present = size - min(size, first + 32 * word);
        if (present < 32) run->marks[word] &= (1u << present) - 1;
        kept += popcount(run->marks[word]);
    }
    return kept;
}

// Neighbouring work-items write neighbouring elements, and each 32 of them start on a multiple of 32.
static inline void write_out(global Item* out, ulong position, local const Item* from, uint size) {
    const uint skew = (uint)position % RONDO_SUB_GROUP_SIZE;
    out += position;
    for (int i = (int)rondo_local_id() - (int)skew; i < (int)size; i += GROUP_SIZE) {
        if (i >= 0) out[i] = from[i];
    }
}

#else

static inline bool is_kept(global const Item* in, global const Flag* flags, size_t index, Context context) {
#if BY_TEST
    return test(in[index], context);
#elif BY_FLAG
    return flags[index] != 0;
#else
    return index == 0 || !same(in[index - 1], in[index], context);
#endif
}

static inline uint count_run(global const Item* in, global const Flag* flags, uint tile, uint size, Context context) {
    const size_t start = (size_t)tile * TILE;
    uint kept = 0;
    for (size_t i = start; i < start + size; ++i) kept += is_kept(in, flags, i, context) ? 1 : 0;
    return kept;
}

#endif

#if !SINGLE_PASS
TILE_KERNEL void total_tiles(global const Item* in, global const Flag* flags, ulong count,
                             global Total* totals OP_PARAMETERS) {
    const Context context = OP_CONTEXT;
    const uint tile = (uint)get_group_id(0);
#if STAGED
    local Stage stage;
    Run run;
    const uint own = mark_run(&run, in, flags, tile, tile_size(tile, count), &stage, context);
    const uint kept = kept_work_group_reduce(own, stage.counts);
#else
    const uint kept = count_run(in, flags, tile, tile_size(tile, count), context);
#endif
    if (rondo_local_id() == 0) totals[tile] = kept;
}
#endif

// Where the tile's `rejected` elements go. A compiler may round a test in two kernels differently, so the count of the
// first pass is not trusted to keep them within the output.
static inline ulong rest_position(global const Total* totals, uint tile, ulong kept_before, uint rejected,
                                  ulong count) {
    return min(totals[get_num_groups(0) - 1] + (ulong)tile * TILE - kept_before, count - rejected);
}

// In a single pass with staged tiles, `out` may be `in`: a tile writes once all before it have been read.
TILE_KERNEL void select_tiles(global const Item* in, global const Flag* flags, ulong count, global Item* out,
                              global ulong* kept_in_all, global Total* totals, ulong stamp OP_PARAMETERS) {
    local PrefixScratch prefix_scratch;
    const Context context = OP_CONTEXT;
    const uint tile = own_tile(totals, &prefix_scratch);
    const uint size = tile_size(tile, count);

#if STAGED
    local Stage stage;
    Run run;
    uint kept;
    const uint own = mark_run(&run, in, flags, tile, size, &stage, context);
    uint place = kept_work_group_exclusive_scan(own, 0, &kept, stage.counts);
    share_total(totals, stamp, tile, kept);

    uint rest_place = kept + rondo_local_id() * ITEMS - place;
    UNROLLED for (uint i = 0; i < ITEMS; ++i) {
        if (is_marked(&run, i)) {
            stage.tile.items[place++] = run.items[i];
        } else if (KEEP_REST) {
            stage.tile.items[rest_place++] = run.items[i];
        }
    }
#elif SINGLE_PASS
    const uint kept = count_run(in, flags, tile, size, context);
    share_total(totals, stamp, tile, kept);
#else
    const uint kept = (uint)(totals[tile] - (tile > 0 ? totals[tile - 1] : 0));
#endif

    const ulong prefix = tile_prefix(totals, stamp, tile, kept, &prefix_scratch, context);
    const ulong position = tile > 0 ? prefix : 0;
    if (rondo_local_id() == 0 && tile + 1 == get_num_groups(0)) *kept_in_all = position + kept;

#if STAGED
    write_out(out, position, stage.tile.items, kept);
    if (KEEP_REST) {
        write_out(out, rest_position(totals, tile, position, size - kept, count), stage.tile.items + kept, size - kept);
    }
#else
    // No branch depends on the data: an element that does not belong is written over by the next.
    const size_t start = (size_t)tile * TILE;
    for (size_t i = start, place = position; i < start + size && place < position + kept; ++i) {
        const bool keep = is_kept(in, flags, i, context);
        out[place] = in[i];
        place += keep ? 1 : 0;
    }
    if (KEEP_REST) {
        const ulong rest = rest_position(totals, tile, position, size - kept, count);
        for (size_t i = start, place = rest; i < start + size && place < rest + size - kept; ++i) {
            const bool keep = is_kept(in, flags, i, context);
            out[place] = in[i];
            place += keep ? 0 : 1;
        }
    }
#endif
}

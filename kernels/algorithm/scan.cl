// Inclusive and exclusive scan of `Input` into `Total`, with the operators `widen(x)` and `combine_totals(a, b)`.
#include "tile.cl"

RONDO_DEFINE_WORK_GROUP_OPS_WITH(total, Total, combine_totals, Context)

#include "prefix.cl"

#if STAGED
#define RUN_SPACE local
DEFINE_TILE(InputTile, input_tile, Input)
DEFINE_TILE(OutputTile, output_tile, Total)
#else
#define RUN_SPACE global
#endif

static inline Total run_total(RUN_SPACE const Input* run, uint length, Context context) {
    Total total = widen(run[0], context);
    UNROLLED for (uint i = 1; i < length; ++i) total = combine_totals(total, widen(run[i], context), context);
    return total;
}

// `before` is what precedes the run, if anything does. `to` may be `run`.
static inline void scan_run(RUN_SPACE const Input* run, RUN_SPACE Total* to, uint length, Total before, bool has_before,
                            Context context) {
#if FLOATING && !STAGED
    // Each term of a long run would lose its low bits to a large `before`, so the run has a total of its own.
    Total own = widen(run[0], context);
    to[0] = EXCLUSIVE ? before : has_before ? combine_totals(before, own, context) : own;
    for (uint i = 1; i < length; ++i) {
        const Total next = combine_totals(own, widen(run[i], context), context);
        const Total part = EXCLUSIVE ? own : next;
        to[i] = has_before ? combine_totals(before, part, context) : part;
        own = next;
    }
#elif EXCLUSIVE
    UNROLLED for (uint i = 0; i < length; ++i) {
        const Total item = widen(run[i], context);
        to[i] = before;
        before = combine_totals(before, item, context);
    }
#else
    Total running = widen(run[0], context);
    if (has_before) running = combine_totals(before, running, context);
    to[0] = running;
    UNROLLED for (uint i = 1; i < length; ++i) {
        running = combine_totals(running, widen(run[i], context), context);
        to[i] = running;
    }
#endif
}

// A group that waits for earlier tiles loads nothing. Fetching a later tile into the second-level cache keeps the
// memory busy meanwhile, and shortens that tile's own wait.
static inline void read_ahead(global const Input* in, ulong count, uint tile) {
#if RONDO_NVIDIA >= 90 && SINGLE_PASS && STAGED
    const ulong distance = 2 << 20;
    const uint bytes = TILE * sizeof(Input) / 16 * 16;
    const ulong start = (ulong)tile * TILE * sizeof(Input) + distance;
    if (bytes > 0 && rondo_local_id() == 0 && start + bytes <= count * sizeof(Input)) {
        __asm__ volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" : : "l"(((ulong)in + start) & ~15ul), "r"(bytes));
    }
#endif
}

#if !SINGLE_PASS
// For whole tiles: nothing needs the total of the last.
TILE_KERNEL void total_tiles(global const Input* in, global Total* totals OP_PARAMETERS) {
    const Context context = OP_CONTEXT;
    in += get_group_id(0) * TILE;
#if STAGED
    local InputTile staged;
    local Total scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    input_tile_load(&staged, in, TILE);
    barrier(CLK_LOCAL_MEM_FENCE);
    const Total own = run_total(staged.items + rondo_local_id() * ITEMS, ITEMS, context);
    const Total total = total_work_group_reduce(own, scratch, context);
#else
    const Total total = run_total(in, ITEMS, context);
#endif
    if (rondo_local_id() == 0) totals[get_group_id(0)] = total;
}
#endif

TILE_KERNEL void scan_tiles(global const Input* in, global Total* out, ulong count, Total init, global Total* totals,
                            ulong stamp OP_PARAMETERS) {
    local PrefixScratch prefix_scratch;
    const Context context = OP_CONTEXT;
    const uint tile = own_tile(totals, &prefix_scratch);
    const uint size = tile_size(tile, count);
    read_ahead(in, count, tile);
    in += (size_t)tile * TILE;
    out += (size_t)tile * TILE;

#if STAGED
    local InputTile staged;
    local Total scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
#if SAME_TYPE
    local OutputTile* results = (local OutputTile*)&staged;
#else
    local OutputTile separate_results;
    local OutputTile* results = &separate_results;
#endif
    const uint id = rondo_local_id();
    input_tile_load(&staged, in, size);
    barrier(CLK_LOCAL_MEM_FENCE);
    Total total;
    const Total own = run_total(staged.items + id * ITEMS, ITEMS, context);
    const Total within_tile = total_work_group_preceding(own, &total, scratch, context);
#else
    const Total total = SINGLE_PASS ? run_total(in, size, context) : init;
#endif

    share_total(totals, stamp, tile, total);
    Total before = tile_prefix(totals, stamp, tile, total, &prefix_scratch, context);
    if (EXCLUSIVE) before = tile > 0 ? combine_totals(init, before, context) : init;
    const bool has_before = EXCLUSIVE || tile > 0;

#if STAGED
    if (id > 0) before = has_before ? combine_totals(before, within_tile, context) : within_tile;
    scan_run(staged.items + id * ITEMS, results->items + id * ITEMS, ITEMS, before, has_before || id > 0, context);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // `out` may be `in`
    output_tile_store(out, results, size);
#else
    scan_run(in, out, size, before, has_before, context);
#endif
}

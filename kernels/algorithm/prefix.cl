// How a tile learns what comes before it, under either schedule. It needs what look_back.cl does.
//
// A single pass is one launch of the algorithm's kernel. Several passes are: one that leaves each tile's total in
// `totals`, then `scan_totals`, then the algorithm's kernel.
#ifndef RONDO_ALGORITHM_PREFIX_CL
#define RONDO_ALGORITHM_PREFIX_CL

#include "tile.cl"

#if SINGLE_PASS

#include "look_back.cl"

typedef struct {
    Total parts[BOARD_LEVELS];
    uint ticket;
} PrefixScratch;

GROUP_FUNCTION uint own_tile(global Total* totals, local PrefixScratch* scratch) {
    return claim_tile((global uint*)totals, &scratch->ticket);
}

static inline void share_total(global Total* totals, ulong stamp, uint tile, Total total) {
    const Board board = {(global uint*)totals, stamp};
    announce(board, tile, total);
}

// Unspecified for tile 0. It holds a barrier.
GROUP_FUNCTION Total tile_prefix(global Total* totals, ulong stamp, uint tile, Total total,
                                 local PrefixScratch* scratch, Context context) {
    const Board board = {(global uint*)totals, stamp};
    return look_back(board, tile, total, scratch->parts, context);
}

#else

typedef uint PrefixScratch;

GROUP_FUNCTION uint own_tile(global Total* totals, local PrefixScratch* scratch) {
    return (uint)get_group_id(0);
}

static inline void share_total(global Total* totals, ulong stamp, uint tile, Total total) {}

GROUP_FUNCTION Total tile_prefix(global Total* totals, ulong stamp, uint tile, Total total,
                                 local PrefixScratch* scratch, Context context) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (tile > 0) total = totals[tile - 1];
    return total;
}

#define TOTALS_RUN 16

// An inclusive scan in place, by one group.
TILE_KERNEL void scan_totals(global Total* totals, uint count OP_PARAMETERS) {
    local Total scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    const Context context = OP_CONTEXT;
    const uint id = rondo_local_id();
    const Total filler = totals[0];  // for work-items past the end; its place is never written
    Total carried = filler;
    for (uint start = 1; start < count; start += GROUP_SIZE * TOTALS_RUN) {
        const uint first = start + id * TOTALS_RUN;
        const uint end = min(first + TOTALS_RUN, count);
        Total own = filler;
        if (first < end) own = totals[first];
        for (uint i = first + 1; i < end; ++i) own = combine_totals(own, totals[i], context);

        Total all;
        Total running = total_work_group_exclusive_scan(own, carried, &all, scratch, context);
        for (uint i = first; i < end; ++i) {
            running = combine_totals(running, totals[i], context);
            totals[i] = running;
        }
        carried = combine_totals(carried, all, context);
    }
}

#endif

#endif

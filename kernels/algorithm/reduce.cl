// Reduces `Input`, or with TWO_INPUTS pairs of `Input` and `Second`, to one `Total`.
//
// The operators are `widen`, which makes a Total of an element or a pair, and `combine_totals`. With INDEXED there is
// `beats(a, b)` instead, and the result is the first element that no other beats, with its index.
#include "tile.cl"

#if INDEXED
typedef struct {
    ulong index;
    Input value;
} Total;

static inline Total combine_totals(Total a, Total b, Context context) {
    if (beats(b.value, a.value, context) || (b.index < a.index && !beats(a.value, b.value, context))) a = b;
    return a;
}
#endif

RONDO_DEFINE_WORK_GROUP_OPS_WITH(total, Total, combine_totals, Context)

#if SINGLE_PASS
#include "look_back.cl"
#endif

typedef struct {
    global const Input* first;
    global const Second* second;
    Context context;
} Source;

static inline Total make_total(Input first, Second second, ulong index, Context context) {
#if INDEXED
    const Total total = {index, first};
    return total;
#elif TWO_INPUTS
    return widen(first, second, context);
#else
    return widen(first, context);
#endif
}

static inline Total element(Source source, ulong index) {
    return make_total(source.first[index], source.second[index], index, source.context);
}

// The work-items that share a stretch of the input, so that they read neighbouring addresses: a whole group if the
// order does not matter, a sub-group if it can restore the order cheaply, else each alone.
#if COMMUTATIVE
#define TEAM GROUP_SIZE
#elif RONDO_SUB_GROUP_NATIVE && GROUP_SIZE % RONDO_SUB_GROUP_SIZE == 0
#define TEAM RONDO_SUB_GROUP_SIZE
#else
#define TEAM 1
#endif

#if TEAM > 1

DEFINE_PACK(FirstPack, first_pack, Input, PACK)
DEFINE_PACK(SecondPack, second_pack, Second, PACK)

// Combines the first `count` members' totals in order, unless the order does not matter.
static inline Total across_team(Total own, uint count, local Total* scratch, Context context) {
#if COMMUTATIVE
    return own;
#else
    return total_sub_group_reduce_first(own, count, scratch, context);
#endif
}

// A team's step over TEAM * ITEMS elements from `start`. All loads are issued before the first is used.
static inline Total whole_step(Source source, ulong start, bool aligned, local Total* scratch) {
    start += rondo_local_id() % TEAM * PACK;
    FirstPack firsts[ITEMS / PACK];
    SecondPack seconds[ITEMS / PACK];
    UNROLLED for (uint pack = 0; pack < ITEMS / PACK; ++pack) {
        first_pack_load(&firsts[pack], source.first + start + pack * TEAM * PACK, aligned);
        second_pack_load(&seconds[pack], source.second + start + pack * TEAM * PACK, aligned);
    }
    Total total;
    UNROLLED for (uint pack = 0; pack < ITEMS / PACK; ++pack) {
        Total own;
        UNROLLED for (uint i = 0; i < PACK; ++i) {
            const ulong index = start + pack * TEAM * PACK + i;
            const Total item = make_total(firsts[pack].items[i], seconds[pack].items[i], index, source.context);
            own = i == 0 ? item : combine_totals(own, item, source.context);
        }
        own = across_team(own, TEAM, scratch, source.context);
        total = pack == 0 ? own : combine_totals(total, own, source.context);
    }
    return total;
}

// The loads of a short step that are issued together. One at a time, each would wait for the memory by itself.
// Large totals come in smaller batches, since more registers would let fewer groups run at once.
#define MOST_BATCHED (sizeof(Total) <= 8 ? 8 : sizeof(Total) <= 16 ? 4 : 1)
#define BATCH (ITEMS < MOST_BATCHED ? ITEMS : MOST_BATCHED)

// A step over fewer than TEAM * ITEMS elements. A member that has none of them gets an unspecified total.
static inline Total short_step(Source source, ulong start, ulong end, local Total* scratch) {
    const uint member = rondo_local_id() % TEAM;
    const uint size = (uint)(end - start);
    Total total;
#pragma unroll 1
    for (uint batch = 0; batch < size; batch += BATCH * TEAM) {
        Total items[BATCH];
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            items[i] = element(source, start + min(batch + i * TEAM + member, size - 1));
        }
        UNROLLED for (uint i = 0; i < BATCH; ++i) {
            const uint done = batch + i * TEAM;
            if (done == 0) {
                total = across_team(items[i], size, scratch, source.context);
            } else if (done + (COMMUTATIVE ? member : 0) < size) {
                const Total row = across_team(items[i], size - done, scratch, source.context);
                total = combine_totals(total, row, source.context);
            }
        }
    }
    return total;
}

static inline Total whole_steps(Source source, ulong start, ulong end, ulong stride, bool aligned,
                                local Total* scratch) {
    Total total = whole_step(source, start, aligned, scratch);
    for (start += stride; start + TEAM * ITEMS <= end; start += stride) {
        total = combine_totals(total, whole_step(source, start, aligned, scratch), source.context);
    }
    if (start < end) {
        const Total rest = short_step(source, start, end, scratch);
        if (!COMMUTATIVE || rondo_local_id() < end - start) total = combine_totals(total, rest, source.context);
    }
    return total;
}

// Takes a step from `start` and from every `stride` after it, up to `end`. The order of combination is the same at any
// alignment.
static inline Total walk(Source source, ulong start, ulong end, ulong stride, local Total* scratch) {
    if (end - start < TEAM * ITEMS) return short_step(source, start, end, scratch);
    if (first_pack_is_aligned(source.first) && second_pack_is_aligned(source.second)) {
        return whole_steps(source, start, end, stride, true, scratch);
    }
    return whole_steps(source, start, end, stride, false, scratch);
}

#else

// Independent chains keep a CPU's units busy: interleaved ones, which become vector lanes, where the order does not
// matter, else one for each part of the block.
#define CHAINS (COMMUTATIVE && sizeof(Total) <= 8 ? 32 : 4)
#define CHAIN_LENGTH 64
#define CHAIN_ELEMENT(chain, i) (COMMUTATIVE ? (i) * CHAINS + (chain) : (chain) * CHAIN_LENGTH + (i))

static inline Total block_total(Source source, ulong start) {
    Total totals[CHAINS];
    for (uint chain = 0; chain < CHAINS; ++chain) totals[chain] = element(source, start + CHAIN_ELEMENT(chain, 0));
#pragma unroll 1
    for (size_t i = 1; i < CHAIN_LENGTH; ++i) {
        for (size_t chain = 0; chain < CHAINS; ++chain) {
            const Total item = element(source, start + CHAIN_ELEMENT(chain, i));
            totals[chain] = combine_totals(totals[chain], item, source.context);
        }
    }
    Total total = totals[0];
    for (uint chain = 1; chain < CHAINS; ++chain) total = combine_totals(total, totals[chain], source.context);
    return total;
}

static inline Total walk(Source source, ulong start, ulong end, ulong stride, local Total* scratch) {
    const ulong blocks_start = start + (end - start - 1) % (CHAINS * CHAIN_LENGTH) + 1;
    Total total = element(source, start);
    for (ulong i = start + 1; i < blocks_start; ++i) total = combine_totals(total, element(source, i), source.context);
    for (ulong i = blocks_start; i < end; i += CHAINS * CHAIN_LENGTH) {
        total = combine_totals(total, block_total(source, i), source.context);
    }
    return total;
}

#endif

// The total of the group's part of `count` elements (at least one), to its first work-item. Where order matters, that
// part is `tiles_each` neighbouring tiles.
GROUP_FUNCTION Total group_total(Source source, ulong count, uint group, uint tiles_each, local Total* scratch) {
#if COMMUTATIVE && TEAM > 1
    const ulong start = (ulong)group * TILE;
    const Total own = walk(source, start, count, (ulong)get_num_groups(0) * TILE, scratch);
    return total_work_group_reduce_first(own, (uint)min(count - start, (ulong)GROUP_SIZE), scratch, source.context);
#else
    const ulong group_start = (ulong)group * tiles_each * TILE;
    const ulong share = (ulong)tiles_each * TEAM * ITEMS;
    const uint teams = (uint)min((count - group_start + share - 1) / share, (ulong)(GROUP_SIZE / TEAM));
    const uint team = rondo_local_id() / TEAM;
    const ulong start = group_start + team * share;
    Total own = element(source, group_start);
    if (team < teams) own = walk(source, start, min(start + share, count), TEAM * ITEMS, scratch);
#if TEAM > 1
    if (rondo_lane() == 0) scratch[team] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    return total_sub_group_reduce_first(scratch[min(rondo_lane(), teams - 1)], teams, scratch, source.context);
#elif GROUP_SIZE > 1
    return total_work_group_reduce_first(own, teams, scratch, source.context);
#else
    return own;
#endif
#endif
}

static inline void finish(global Total* result, Total init, Total total, Context context) {
    if (rondo_local_id() == 0) *result = HAS_INIT ? combine_totals(init, total, context) : total;
}

#if SINGLE_PASS && COMMUTATIVE
// The totals that a work-item reads together. Several large ones would take too many registers.
#define PEEKS (sizeof(Total) <= 8 ? 4 : 1)

// Waits for this work-item's part of the first `groups` totals on the board, and combines them. It is unspecified for a
// work-item that has none. Reading all side by side takes less time than the levels of a look-back.
static inline Total await_own_totals(Board board, uint groups, Context context) {
    Total total;
    for (uint first = rondo_local_id(); first < groups; first += PEEKS * GROUP_SIZE) {
        CutTotal found[PEEKS];
        bool posted;
        do {
            posted = true;
            UNROLLED for (uint i = 0; i < PEEKS; ++i) {
                if (first + i * GROUP_SIZE < groups) posted &= peek_total(board, first + i * GROUP_SIZE, &found[i]);
            }
        } while (!posted);
        UNROLLED for (uint i = 0; i < PEEKS; ++i) {
            const uint group = first + i * GROUP_SIZE;
            if (group >= groups) break;
            total = group < GROUP_SIZE ? found[i].whole : combine_totals(total, found[i].whole, context);
        }
    }
    return total;
}
#endif

// Without TWO_INPUTS, `second` is `first` again. In several passes, more than one group leave their work in `totals`.
TILE_KERNEL void reduce_tiles(global const Input* first, global const Second* second, ulong count, uint tiles_each,
                              Total init, global Total* result, global Total* totals, ulong stamp OP_PARAMETERS) {
    local Total scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    const Context context = OP_CONTEXT;
    const Source source = {first, second, context};
    if (count == 0) {
        if (rondo_local_id() == 0) *result = init;
        return;
    }
#if SINGLE_PASS
    local Total parts[BOARD_LEVELS];  // for a look-back
    local uint ticket;
    const Board board = {(global uint*)totals, stamp};
    const uint group = claim_tile(board.words, &ticket);
    const Total total = group_total(source, count, group, tiles_each, scratch);
    announce(board, group, total);

    const bool is_last = group + 1 == get_num_groups(0);
#if COMMUTATIVE
    if (!is_last) return;
    const Total own = await_own_totals(board, group, context);
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);  // `scratch` is used again, and `result` may lie on the input
    const uint readers = clamp(group, 1u, (uint)GROUP_SIZE);
    const Total before = total_work_group_reduce_first(group > 0 ? own : total, readers, scratch, context);
#else
    const Total before = look_back(board, is_last || group % 32 == 31 ? group : 0, total, parts, context);
#endif
    if (is_last) finish(result, init, group > 0 ? combine_totals(before, total, context) : total, context);
#else
    const Total total = group_total(source, count, (uint)get_group_id(0), tiles_each, scratch);
    barrier(CLK_GLOBAL_MEM_FENCE);  // `result` may lie on the input
    if (get_num_groups(0) == 1) {
        finish(result, init, total, context);
    } else if (rondo_local_id() == 0) {
        totals[get_group_id(0)] = total;
    }
#endif
}

#if !SINGLE_PASS
TILE_KERNEL void reduce_totals(global const Total* totals, uint count, Total init, global Total* result OP_PARAMETERS) {
    local Total scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    const Context context = OP_CONTEXT;
    const uint share = (count + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint start = min(rondo_local_id() * share, count - 1);
    Total own = totals[start];
    for (uint i = start + 1; i < min(start + share, count); ++i) own = combine_totals(own, totals[i], context);
    finish(result, init, total_work_group_reduce_first(own, (count + share - 1) / share, scratch, context), context);
}
#endif

// Reduces segments of any lengths. Items and the ends of segments form one path, and each group takes an equal share of
// it. A segment that lies across shares is joined by the group of the share in which it ends, always in the same order:
// with SINGLE_PASS it waits for the earlier groups, else it does so in a second launch.
//
// The including file defines Item, Value, and a Problem with `offsets`, `segments` and `count` (of items), and:
//
//     Item load_item(const Problem*, ulong index)
//     Value value_of(const Problem*, Item item, bool* is_faulty)    sets is_faulty, and never clears it
//     void prefetch_items(const Problem*, ulong first, uint count)
//     Fault check_item(const Problem*, ulong index)
//     Value join(Value a, Value b, const Problem*)
//     void finish(const Problem*, ulong segment, Value total)
//     void finish_empty(const Problem*, ulong segment)
//
// Position is an unsigned type that holds `count`, and turns a negative offset into more than that.
// STREAMS_ITEMS says that reading the items is all the work, so that it pays to prefetch them, and to reduce the
// inside of a long segment without scanning it.
// PROBLEM_PARAMETERS are the kernels' last parameters, and PROBLEM makes a Problem of them.
#pragma once

#include <rondo/work_group.cl>

#include "bits.cl"

RONDO_DEFINE_WORK_GROUP_OPS_WITH(value, Value, join, const Problem*)

#define NO_FAULT UINT_MAX

/// What is left to do after a share's own segments. With it go two values: the share's part of the segment that goes on
/// after it (the carry), and its part of one that began before it and ends in it (the lead).
typedef struct {
    Fault fault;
    ulong lead_segment;
    uint lead_shares;  ///< How many shares before this one have items of that segment.
    uint has_lead;     ///< Whether this one has any.
} Record;

typedef struct {
    ulong first_segment;  ///< The first that ends in the share.
    Position first_item;
    uint segments;
    uint items;
    local Value* carry;  ///< The lead comes after it.
} Share;

Position offset_at(global const Offset* offsets, ulong index) {
    return (Position)offsets[index];
}

#if RONDO_SUB_GROUP_NATIVE && GROUP_SIZE >= 64
#define SEARCHERS 32
#define count_searchers(condition) popcount(rondo_ballot(condition, 0))
#else
#define SEARCHERS 1
#define count_searchers(condition) (uint)(condition)
#endif

/// How many segments end within the first `steps` of the path over `items` items from `path_begin`.
ulong count_ends(const Problem* problem, ulong path_begin, ulong items, ulong steps) {
    ulong low = sub_sat(steps, items);
    ulong high = min(steps, problem->segments);
    // With segments of like lengths, one look around a guess ends the search.
    if (SEARCHERS > 1 && high - low >= SEARCHERS) {
        const ulong guess = (ulong)((float)steps / (float)(items + problem->segments) * (float)problem->segments);
        const ulong first = clamp(sub_sat(guess, (ulong)(SEARCHERS / 2)), low, high - SEARCHERS);
        const ulong probe = first + rondo_local_id() % SEARCHERS;
        const uint ended = count_searchers(offset_at(problem->offsets, probe + 1) - path_begin + probe < steps);
        if (ended > 0) low = first + ended;
        if (ended < SEARCHERS) high = first + ended;
    }
    while (low < high) {
        const ulong stride = (high - low) / max(SEARCHERS, 2) + 1;
        const ulong probe = low + (rondo_local_id() % SEARCHERS + 1) * stride - 1;
        const bool has_ended = probe < high && offset_at(problem->offsets, probe + 1) - path_begin + probe < steps;
        low += count_searchers(has_ended) * stride;
        high = min(high, low + stride - 1);
    }
    return low;
}

/// Notes how the share's first segment is to be joined, if it began in an earlier share.
void record_lead(const Problem* problem, const Share* share, uint number, Position path_begin, ulong length,
                 local Record* record) {
    record->lead_shares = 0;
    if (share->segments == 0) return;
    const Position begin = offset_at(problem->offsets, share->first_segment);
    if (begin >= share->first_item) return;
    const ulong first_share = ((ulong)begin - path_begin + share->first_segment) / length;
    record->lead_segment = share->first_segment;
    record->lead_shares = (uint)sub_sat((ulong)number, first_share);
    record->has_lead = offset_at(problem->offsets, share->first_segment + 1) > share->first_item;
}

/// This group's share. Whatever the offsets are, it lies within the items, and every segment ends in some share.
Share find_share(const Problem* problem, uint number, local Record* record, local Value* carry, local ulong* ends) {
    if (STREAMS_ITEMS && GROUP_SIZE > 1) {
        // The memory would idle during the search. With segments of like lengths, the share starts here.
        const ulong guess = problem->count / get_num_groups(0) * number;
        prefetch_items(problem, guess, (uint)min(problem->count - guess, (ulong)(2 * GROUP_SIZE * ITEMS)));
    }
    const Position path_end = min(offset_at(problem->offsets, problem->segments), problem->count);
    const Position path_begin = min(offset_at(problem->offsets, 0), path_end);
    const ulong items = path_end - path_begin;
    const ulong length = (items + problem->segments + get_num_groups(0) - 1) / get_num_groups(0);
    const ulong first_step = min(number * length, items + problem->segments);
    const ulong last_step = min(first_step + length, items + problem->segments);
    for (uint side = rondo_local_id() / SEARCHERS; side < 2; side += GROUP_SIZE) {
        const ulong found = count_ends(problem, path_begin, items, side ? last_step : first_step);
        if (rondo_local_id() % SEARCHERS == 0) ends[side] = found;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    Share share;
    share.first_segment = ends[0];
    share.first_item = (Position)(path_begin + first_step - ends[0]);
    share.segments = (uint)min(sub_sat(ends[1], ends[0]), (ulong)INT_MAX);
    share.items = (uint)min(sub_sat(last_step - ends[1], first_step - ends[0]), length);
    share.carry = carry;
    if (rondo_local_id() == GROUP_SIZE - 1) record_lead(problem, &share, number, path_begin, length, record);
    return share;
}

/// An offset as a position among the share's items.
uint position_in(const Share* share, Position offset) {
    return (uint)min(max(offset, share->first_item) - share->first_item, (Position)share->items);
}

/// Ends the share's `segment`, with bounds `begin` and `end`. `total` is of its items in this share, if it has any.
void end_segment(const Problem* problem, const Share* share, uint segment, Position begin, Position end, Value total,
                 local uint* faulty_segment) {
    const ulong number = share->first_segment + segment;
    if (end < begin || end > problem->count) {
        atomic_min(faulty_segment, segment);
    } else if (end == begin) {
        finish_empty(problem, number);
    } else if (begin >= share->first_item) {
        finish(problem, number, total);
    } else if (segment == 0 && end > share->first_item) {
        share->carry[1] = total;
    }
}

Value item_at(const Problem* problem, ulong index, bool* is_faulty) {
    return value_of(problem, load_item(problem, index), is_faulty);
}

/// Notes the first of the share's items that is faulty.
void find_faulty_item(const Problem* problem, const Share* share, local uint* faulty_item) {
    bool is_faulty = false;
    for (uint i = 0; i < share->items && !is_faulty; ++i) {
        item_at(problem, (ulong)share->first_item + i, &is_faulty);
        if (is_faulty) atomic_min(faulty_item, i);
    }
}

#if GROUP_SIZE == 1
#include "share_by_run.cl"
#else
#include "share_by_tiles.cl"
#endif

// `partials` is a board with a slot for each share's carry, or else has each share's carry and lead.
#if SINGLE_PASS
typedef Value Total;
#include "board.cl"
typedef Board Partials;
#define carry_of await_total
#else
typedef global const Value* Partials;
#define carry_of(partials, number) (partials)[2 * (size_t)(number)]
#endif

/// Ends the segment that began `record.lead_shares` shares before share `number`, which is at least one.
RONDO_DETAIL_INLINE void join_lead(const Problem* problem, Partials partials, uint number, Record record, Value lead,
                                   local Value* scratch) {
    const uint id = rondo_local_id();
    const uint shares = record.lead_shares;
    const uint first = number - shares;
    const uint each = (shares + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint end = min((id + 1) * each, shares);
    Value total = lead;  // A work-item without carries must not wait for one: its polling would slow the others.
    if (id * each < shares) total = carry_of(partials, first + id * each);
    for (uint i = id * each + 1; i < end; ++i) total = join(total, carry_of(partials, first + i), problem);
    total = value_work_group_reduce_first(total, (shares + each - 1) / each, scratch, problem);
    if (id != 0) return;
    if (record.has_lead) total = join(total, lead, problem);
    finish(problem, record.lead_segment, total);
}

Fault first_fault(const Problem* problem, const Share* share, uint faulty_segment, uint faulty_item) {
    if (faulty_segment != NO_FAULT) {
        return check_segment(problem->offsets, share->first_segment + faulty_segment, problem->count);
    }
    if (faulty_item != NO_FAULT) return check_item(problem, share->first_item + faulty_item);
    const Fault none = {FAULT_NONE, 0, 0, 0, 0};
    return none;
}

/// `records` is for the second launch.
TILE_KERNEL void reduce_shares(global const Offset* offsets, ulong segments, Position count, global Record* records,
                               global Value* partials, ulong stamp, global Fault* report, global Fault* mirror,
                               PROBLEM_PARAMETERS) {
    local WorkMemory memory;
    local Record record;
    local Value carry_and_lead[2];
    local ulong ends[2];
    local uint faulty_segment, faulty_item;
    const Problem problem = PROBLEM;
#if SINGLE_PASS
    local uint ticket;
    const Board board = {(global uint*)partials, stamp};
    const uint number = claim_tile(board.words, &ticket);
#else
    const uint number = (uint)get_group_id(0);
#endif
    if (rondo_local_id() == 0) {
        faulty_segment = NO_FAULT;
        faulty_item = NO_FAULT;
    }
    const Share share = find_share(&problem, number, &record, carry_and_lead, ends);
    if (rondo_local_id() == 0 && number == 0) {
        report->kind = FAULT_NONE;
#if SINGLE_PASS
        fence_between_groups();
#endif
    }
    reduce_items(&problem, &share, &memory, &faulty_segment, &faulty_item);

#if SINGLE_PASS
    if (rondo_local_id() == 0) {
        post_total(board, number, carry_and_lead[0]);
        const Fault fault = first_fault(&problem, &share, faulty_segment, faulty_item);
        if (fault.kind != FAULT_NONE) {
            await_total(board, 0);  // The first share clears the report before it posts.
            fence_between_groups();
            report_fault(report, mirror, fault);
        }
    }
    if (record.lead_shares != 0) join_lead(&problem, board, number, record, carry_and_lead[1], memory.through);
#else
    if (rondo_local_id() != 0) return;
    records[number] = record;
    records[number].fault = first_fault(&problem, &share, faulty_segment, faulty_item);
    partials[2 * (size_t)number] = carry_and_lead[0];
    partials[2 * (size_t)number + 1] = carry_and_lead[1];
#endif
}

#if !SINGLE_PASS
/// Runs over the same range as reduce_shares.
TILE_KERNEL void join_shares(global const Offset* offsets, ulong segments, Position count, global const Record* records,
                             global const Value* partials, ulong stamp, global Fault* report, global Fault* mirror,
                             PROBLEM_PARAMETERS) {
    local Value scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    const Problem problem = PROBLEM;
    const size_t number = get_group_id(0);
    const Record record = records[number];
    if (rondo_local_id() == 0) report_fault(report, mirror, record.fault);
    if (record.lead_shares != 0) join_lead(&problem, partials, (uint)number, record, partials[2 * number + 1], scratch);
}
#endif

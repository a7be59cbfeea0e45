// Reduces segments of any lengths in two launches. Items and the ends of segments form one path, and each group takes
// an equal share of it. A second kernel joins the segments that lie across shares, always in the same order.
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
// STREAMS_ITEMS says that reading the items is all the work, so that it pays to prefetch and to rush long segments.
// PROBLEM_PARAMETERS are the kernels' last parameters, and PROBLEM makes a Problem of them.
#pragma once

#include <rondo/work_group.cl>

#include "bits.cl"

RONDO_DEFINE_WORK_GROUP_OPS_WITH(value, Value, join, const Problem*)

#define NO_FAULT UINT_MAX

/// What a share leaves for the second kernel, beside two values: its part of the segment that goes on after it (the
/// carry), and its part of one that began before it and ends in it (the lead).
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
    global Value* carry;  ///< The lead comes after it.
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
void record_lead(const Problem* problem, const Share* share, Position path_begin, ulong length, global Record* record) {
    record->lead_shares = 0;
    if (share->segments == 0) return;
    const Position begin = offset_at(problem->offsets, share->first_segment);
    if (begin >= share->first_item) return;
    const ulong first_share = ((ulong)begin - path_begin + share->first_segment) / length;
    record->lead_segment = share->first_segment;
    record->lead_shares = (uint)sub_sat((ulong)get_group_id(0), first_share);
    record->has_lead = offset_at(problem->offsets, share->first_segment + 1) > share->first_item;
}

/// This group's share. Whatever the offsets are, it lies within the items, and every segment ends in some share.
Share find_share(const Problem* problem, global Record* records, global Value* partials, local ulong* ends) {
    const size_t number = get_group_id(0);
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
    share.carry = partials + 2 * number;
    if (rondo_local_id() == GROUP_SIZE - 1) record_lead(problem, &share, path_begin, length, records + number);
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

/// `partials` has two values for each group.
TILE_KERNEL void reduce_shares(global const Offset* offsets, ulong segments, Position count, global Record* records,
                           global Value* partials, global Fault* report, global Fault* mirror, PROBLEM_PARAMETERS) {
    local WorkMemory memory;
    local ulong ends[2];
    local uint faulty_segment, faulty_item;
    const Problem problem = PROBLEM;
    if (rondo_local_id() == 0) {
        faulty_segment = NO_FAULT;
        faulty_item = NO_FAULT;
    }
    const Share share = find_share(&problem, records, partials, ends);
    reduce_items(&problem, &share, &memory, &faulty_segment, &faulty_item);
    if (rondo_local_id() != 0) return;

    Fault fault = {FAULT_NONE, 0, 0, 0, 0};
    if (get_group_id(0) == 0) *report = fault;
    if (faulty_segment != NO_FAULT) {
        fault = check_segment(offsets, share.first_segment + faulty_segment, count);
    } else if (faulty_item != NO_FAULT) {
        fault = check_item(&problem, share.first_item + faulty_item);
    }
    records[get_group_id(0)].fault = fault;
}

/// Runs over the same range as reduce_shares.
TILE_KERNEL void join_shares(global const Offset* offsets, ulong segments, Position count, global const Record* records,
                         global const Value* partials, global Fault* report, global Fault* mirror, PROBLEM_PARAMETERS) {
    local Value scratch[RONDO_WORK_GROUP_SCRATCH(GROUP_SIZE)];
    const Problem problem = PROBLEM;
    const size_t number = get_group_id(0);
    const uint id = rondo_local_id();
    const Record record = records[number];
    if (id == 0) report_fault(report, mirror, record.fault);
    const uint shares = record.lead_shares;
    if (shares == 0) return;

    global const Value* carries = partials + 2 * (number - shares);
    const Value lead = partials[2 * number + 1];
    const uint each = (shares + GROUP_SIZE - 1) / GROUP_SIZE;
    const uint end = min((id + 1) * each, shares);
    Value total = carries[2 * min(id * each, shares - 1)];
    for (uint i = id * each + 1; i < end; ++i) total = join(total, carries[2 * i], &problem);
    total = value_work_group_reduce_first(total, (shares + each - 1) / each, scratch, &problem);
    if (id != 0) return;
    if (record.has_lead) total = join(total, lead, &problem);
    finish(&problem, record.lead_segment, total);
}

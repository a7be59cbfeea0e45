// A share for CPUs: one work-item goes through it in order. See shares.cl.
#pragma once

typedef uchar WorkMemory;

/// The total of the share's items [begin, end), at least one. Blocks of ITEMS keep a float sum's error small.
Value fold_items(const Problem* problem, const Share* share, uint begin, uint end, bool* is_faulty) {
    Value total;
    for (uint first = begin; first < end; first += ITEMS) {
        const ulong block_end = share->first_item + min(first + ITEMS, end);
        Value block = item_at(problem, share->first_item + first, is_faulty);
        for (ulong i = share->first_item + first + 1; i < block_end; ++i) {
            block = join(block, item_at(problem, i, is_faulty), problem);
        }
        total = first == begin ? block : join(total, block, problem);
    }
    return total;
}

void reduce_items(const Problem* problem, const Share* share, local WorkMemory* memory, local uint* faulty_segment,
                  local uint* faulty_item) {
    bool is_faulty = false;
    uint position = 0;
    for (uint segment = 0; segment < share->segments; ++segment) {
        const Position begin = offset_at(problem->offsets, share->first_segment + segment);
        const Position end = offset_at(problem->offsets, share->first_segment + segment + 1);
        const uint next = max(position, position_in(share, end));
        Value total;
        if (position < next) total = fold_items(problem, share, position, next, &is_faulty);
        end_segment(problem, share, segment, begin, end, total, faulty_segment);
        position = next;
    }
    if (position < share->items) *share->carry = fold_items(problem, share, position, share->items, &is_faulty);
    if (is_faulty) find_faulty_item(problem, share, faulty_item);
}

// The first step of a segmented sort: it checks the offsets, and notes what the other kernels need to know of them.
// `heads`, `census` and `report` start as zeros.

#include "offsets.cl"
#include "segment_map.cl"

/// The bits that a work-item has yet to set in one word of `heads`. Tiny segments share words, and atomics are slow.
typedef struct {
    ulong word;
    uint bits;
} PendingHeads;

void flush_heads(global uint* heads, PendingHeads* pending) {
    if (pending->bits != 0) atomic_or(&heads[pending->word], pending->bits);
    pending->bits = 0;
}

void mark_head(global uint* heads, PendingHeads* pending, ulong position) {
    if (position / 32 != pending->word) flush_heads(heads, pending);
    pending->word = position / 32;
    pending->bits |= 1u << (position % 32);
}

/// Gives a segment its tiles of the radix sort.
void list_long_segment(ulong begin, ulong size, uint tile_size, uint most_tiles, global Census* census,
                       global LongSegment* owners) {
    const uint tiles = (uint)((size + tile_size - 1) / tile_size);
    const LongSegment owner = {begin, size, atomic_add(&census->tiles, tiles), atomic_inc(&census->long_segments)};
    // Only overlapping segments can run out of tiles, and those come with a fault.
    const uint room = sub_sat(most_tiles, owner.first_tile);
    for (uint i = 0; i < min(tiles, room); ++i) owners[owner.first_tile + i] = owner;
}

/// Each work-item takes `segments_each` neighbouring segments. One of more than `longest_short` keys is long.
kernel void map_segments(global const Offset* offsets, ulong segments, uint segments_each, ulong count,
                         uint longest_short, uint tile_size, uint most_tiles, global uint* heads, global Census* census,
                         global LongSegment* owners, global Fault* report, global Fault* mirror) {
    const ulong first = (ulong)get_global_id(0) * segments_each;
    PendingHeads pending = {0, 0};
    for (ulong segment = first; segment < min(first + segments_each, segments); ++segment) {
        const Fault fault = check_segment(offsets, segment, count);
        if (fault.kind != FAULT_NONE) {
            atomic_or(&census->faulty, 1);
            report_fault(report, mirror, fault);
            return;
        }
        const ulong begin = (ulong)offsets[segment];
        const ulong size = (ulong)offsets[segment + 1] - begin;
        if (size > 0) mark_head(heads, &pending, begin);
        if (segment + 1 == segments) mark_head(heads, &pending, begin + size);
        if (size > longest_short) list_long_segment(begin, size, tile_size, most_tiles, census, owners);
    }
    flush_heads(heads, &pending);
}

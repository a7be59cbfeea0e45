// The first step of a segmented sort. All that it writes to starts as zeros, but `owners`.

#include "offsets.cl"
#include "segment_map.cl"

void mark_head(global uint* heads, ulong position) {
    atomic_or(&heads[position / 32], 1u << (position % 32));
}

/// Checks each segment, marks its bounds, and gives it tiles if it is longer than `longest_short`.
kernel void map_segments(global const Offset* offsets, ulong count, uint longest_short, uint tile_size, uint most_tiles,
                         global uint* heads, global Census* census, global LongSegment* owners, global Fault* report,
                         global Fault* mirror) {
    const ulong segment = get_global_id(0);
    const Fault fault = check_segment(offsets, segment, count);
    if (fault.kind != FAULT_NONE) {
        atomic_or(&census->faulty, 1);
        report_fault(report, mirror, fault);
        return;
    }
    const ulong begin = (ulong)offsets[segment];
    const ulong size = (ulong)offsets[segment + 1] - begin;
    if (size > 0) mark_head(heads, begin);
    if (segment + 1 == get_global_size(0)) mark_head(heads, begin + size);
    if (size <= longest_short) return;

    const uint tiles = (uint)((size + tile_size - 1) / tile_size);
    const LongSegment owner = {begin, size, atomic_add(&census->tiles, tiles), atomic_inc(&census->long_segments)};
    // Only overlapping segments can run out of tiles, and those come with a fault.
    const uint room = sub_sat(most_tiles, owner.first_tile);
    for (uint i = 0; i < min(tiles, room); ++i) owners[owner.first_tile + i] = owner;
}

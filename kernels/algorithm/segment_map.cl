// What a segmented sort learns from the offsets, so that its other kernels never read them.
#pragma once

typedef struct {
    uint long_segments;
    uint tiles;  ///< Of the long segments.
    uint faulty;
} Census;

/// The long segment that a tile is a part of. A segment's tiles are numbered in a row.
typedef struct {
    ulong begin;
    ulong size;
    uint first_tile;
    uint number;
} LongSegment;

/// `heads` has a bit for each position up to and including the count of keys, set where an offset points, and a word to
/// spare. This gives the bits from `position` on, but at most `most` of them.
uint heads_from(global const uint* heads, ulong position, uint most) {
    const ulong bits = upsample(heads[position / 32 + 1], heads[position / 32]) >> (position % 32);
    return (uint)(bits & ((1UL << min(most, 32u)) - 1));
}

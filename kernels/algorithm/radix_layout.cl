// Where the tiles of a radix sort lie. With SEGMENTED they cover the long segments, else all `count` keys.
//
// Index is an unsigned type that holds a position with two bits to spare.
#pragma once

#include "segment_map.cl"
#include "sort_key.cl"

typedef struct {
    Index begin;
    uint size;
    uint place;  ///< Among the tiles of its segment.
    Index segment_begin;
    uint segment_tiles;
    uint segment;
} Tile;

uint count_tiles(Index count, uint tile_size, global const Census* census) {
#if SEGMENTED
    return census->faulty ? 0 : census->tiles;
#else
    return (uint)((count + tile_size - 1) / tile_size);
#endif
}

Tile find_tile(uint number, Index count, uint tile_size, global const LongSegment* owners) {
#if SEGMENTED
    const LongSegment segment = owners[number];
#else
    const LongSegment segment = {0, count, 0, 0};
#endif
    Tile tile;
    tile.place = number - segment.first_tile;
    const Index before = (Index)tile.place * tile_size;
    tile.begin = (Index)segment.begin + before;
    tile.size = (uint)min((Index)segment.size - before, (Index)tile_size);
    tile.segment_begin = (Index)segment.begin;
    tile.segment_tiles = (uint)(((Index)segment.size + tile_size - 1) / tile_size);
    tile.segment = segment.number;
    return tile;
}

/// Where the multi-pass schedule keeps a tile's count of a digit. Counts lie in the order that their keys will have,
/// so that one scan of them all gives every position.
size_t count_slot(Tile tile, uint number, uint digit) {
    return (size_t)(number - tile.place) * DIGITS + (size_t)digit * tile.segment_tiles + tile.place;
}

/// Where the first key of a tile with this digit goes, from the scanned counts.
Index scanned_target(global const Index* scanned, Tile tile, uint number, uint digit) {
    const Index before_segment = scanned[(size_t)(number - tile.place) * DIGITS];
    return tile.segment_begin + scanned[count_slot(tile, number, digit)] - before_segment;
}

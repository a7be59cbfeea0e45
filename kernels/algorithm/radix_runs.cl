// A pass of the radix sort for CPUs: a tile is a long run that one work-item goes through in order. The kernels have
// the parameters of those in radix_tiles.cl, and only the multi-pass schedule.

#include "radix_layout.cl"

kernel void count_digits(global const Key* keys, Index count, uint tile_size, global const Census* census,
                         global const LongSegment* owners, Ordinal flip, uint pass, global Index* counts) {
    const uint number = (uint)get_global_id(0);
    if (number >= count_tiles(count, tile_size, census)) return;
    const Tile tile = find_tile(number, count, tile_size, owners);

    uint seen[DIGITS];
    for (uint digit = 0; digit < DIGITS; ++digit) seen[digit] = 0;
    keys += tile.begin;
    for (uint i = 0; i < tile.size; ++i) ++seen[digit_of(keys[i], flip, pass)];
    for (uint digit = 0; digit < DIGITS; ++digit) counts[count_slot(tile, number, digit)] = seen[digit];
}

kernel void scatter(global const Key* keys, global Key* keys_out, global const Value* values, global Value* values_out,
                    Index count, uint tile_size, global const Census* census, global const LongSegment* owners,
                    Ordinal flip, uint pass, global const Index* scanned, global Index* statuses, global uint* tickets,
                    global const uint* survey, local ulong* staging) {
    const uint number = (uint)get_global_id(0);
    if (number >= count_tiles(count, tile_size, census)) return;
    const Tile tile = find_tile(number, count, tile_size, owners);

    Index next[DIGITS];
    for (uint digit = 0; digit < DIGITS; ++digit) next[digit] = scanned_target(scanned, tile, number, digit);
    for (Index i = tile.begin; i < tile.begin + tile.size; ++i) {
        const Key key = keys[i];
        const Index target = next[digit_of(key, flip, pass)]++;
        keys_out[target] = key;
        if (HAS_VALUES) values_out[target] = values[i];
    }
}

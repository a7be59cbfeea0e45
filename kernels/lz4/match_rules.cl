// The rules by which matches are chosen. The serial and the sub-group encoder both follow them, so they write the same
// bytes.
//
// A block is searched in windows of WINDOW positions. A position's candidate is the nearest position before it in the
// window with the same hash, else the table's entry. The first position that matches is taken, unless the next one
// matches more of PROBE bytes, and its match is extended both ways. The table takes the positions that no match
// covers, and the one two before a match's end.
#pragma once

#include "common.cl"

#define HASH_BITS 12
#define TABLE_SIZE (1 << HASH_BITS)
#define WINDOW 32
#define PROBE 12
#define SEARCH_MARGIN (PROBE + LAST_LITERALS)  // no position nearer to the block's end is searched
#define REINSERTED 2

INLINE uint hash_of(uint word) {
    return word * 0x9E3779B1u >> (32 - HASH_BITS);
}

// The positions of a window move apart as literals pile up, so that data without matches passes quickly.
INLINE uint window_stride(uint first, uint anchor) {
    return 1 + (sub_sat(first, anchor) >> 9);
}

INLINE uint next_window(uint first, uint stride, uint anchor) {
    return max(first + WINDOW * stride + REINSERTED, anchor) - REINSERTED;
}

// How many low bytes of two words are equal.
INLINE uint equal_bytes(uint a, uint b) {
    const uint difference = a ^ b;
    return popcount(~difference & (difference - 1)) / 8;
}

// The length of the match up to PROBE, or 0 for none.
INLINE uint probe(global const uchar* here, global const uchar* there) {
    if (load_word(here, 0) != load_word(there, 0)) return 0;
    const uint second = equal_bytes(load_word(here, 1), load_word(there, 1));
    const uint third = equal_bytes(load_word(here, 2), load_word(there, 2));
    return 4 + second + (second == 4 ? third : 0);
}

// Where the match at `start` starts once it has taken what it can of the literals from `anchor` on.
INLINE uint extend_backwards(global const uchar* in, uint anchor, uint start, uint offset) {
    const uint earliest = max(anchor, offset);
    while (start > earliest && in[start - 1] == in[start - 1 - offset]) --start;
    return start;
}

// The bytes that a length takes beyond its half of the token.
INLINE uint length_bytes(uint length) {
    return (length + 240) / 255;
}

INLINE uint sequence_bytes(uint literals, uint match) {
    return 3 + length_bytes(literals) + literals + length_bytes(match - MIN_MATCH);
}

INLINE void write_length(global uchar* out, uint length) {
    if (length < 15) return;
#pragma unroll 1
    for (length -= 15; length >= 255; length -= 255) *out++ = 255;
    *out = (uchar)length;
}

// Writes all of a sequence but its literals, and gives their place in it.
INLINE uint write_sequence(global uchar* out, uint literals, uint match, uint offset) {
    out[0] = (uchar)(min(literals, 15u) << 4 | min(match - MIN_MATCH, 15u));
    write_length(out + 1, literals);
    const uint place = 1 + length_bytes(literals);
    out += place + literals;
    out[0] = (uchar)offset;
    out[1] = (uchar)(offset >> 8);
    write_length(out + 2, match - MIN_MATCH);
    return place;
}

// The team writes the literals from `anchor` on, and gives the block's header. A block that did not shrink is stored.
INLINE uint finish_block(global const uchar* in, uint size, uint anchor, global uchar* out, uint written) {
    const uint literals = size - anchor;
    const uint place = written + 1 + length_bytes(literals);
    if (place + literals >= size) return STORED | size;
    if (lane_id() == 0) {
        out[written] = (uchar)(min(literals, 15u) << 4);
        write_length(out + written + 1, literals);
    }
    copy_bytes(out + place, in + anchor, literals);
    return place + literals;
}

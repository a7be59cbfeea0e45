// The state of a block's decoding, and the checks on a sequence. Nothing is written before it has been checked.
#pragma once

#include "common.cl"

// As in src/lz4/blocks.hpp.
typedef struct {
    ulong source;
    ulong target;
    uint header;
    uchar limit_bits;
    uchar has_checksum;
    uchar is_linked;
    uchar is_continued;
} Block;

enum Fault {
    no_fault,
    wrong_checksum,
    cut_short,
    zero_offset,
    offset_too_far,
    too_long,
    bad_ending,
    not_as_planned,
};

// It starts as zeros.
typedef struct {
    uint first_fault;      // the complement of the least block * 16 + fault
    uint is_list_refused;  // the blocks may lie anywhere, so none is to be read
} Verdict;

INLINE void report(global Verdict* verdict, uint block, enum Fault fault) {
    if (fault != no_fault) atomic_max(&verdict->first_fault, ~(block * 16 + fault));
}

// What a pass over a block gives.
enum Pass {
    measuring,  // its size, and how far it reaches back
    writing,    // its bytes
    tracing,    // a link for each byte: see links.cl
};

#define LINK_IS_BYTE 0x80000000u

// Every lane of a team holds the same values, but for `reach`.
typedef struct {
    global const uchar* in;
    uint in_size;
    uint read;
    global uchar* out;
    uint room;
    uint written;
    uint history;  // the bytes before `out` that a match may use
    uint limit;    // the frame's largest block
    int reach;     // the bytes before `out` that matches have used
    global uint* links;
    uint first_link;  // the link of `out`
    global uint2* cuts;  // see note_cut
    uint cut_base;       // where `in` is in the batch
    uint next_cut;
    local uint* scratch;
    local uint4* sequences;
} Decoder;

// `start` is where the match goes in the block's output.
INLINE enum Fault check_match(Decoder* decoder, uint start, uint offset, uint length) {
    decoder->reach = max(decoder->reach, (int)(offset - start));
    if (offset == 0) return zero_offset;
    if (offset > start + decoder->history) return offset_too_far;
    if (start + length > decoder->room) return too_long;
    return start + LAST_MATCH_MARGIN > decoder->limit ? bad_ending : no_fault;
}

// A byte that an earlier launch has written needs no link.
INLINE uint link_to_match(const Decoder* decoder, uint at, uint offset) {
    const uint link = decoder->first_link + at;
    return offset <= link ? link - offset : LINK_IS_BYTE | decoder->out[(int)(at - offset)];
}

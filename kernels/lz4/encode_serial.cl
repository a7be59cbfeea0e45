// Encodes a block with one work-item.
#pragma once

#include "match_rules.cl"

typedef struct {
    ushort table[TABLE_SIZE];
    ushort latest[TABLE_SIZE];  // of every position, covered or not
} EncoderMemory;

INLINE uint candidate_for(local const EncoderMemory* memory, uint hash, uint window_start) {
    const uint latest = memory->latest[hash];
    const uint entry = memory->table[hash];
    return latest >= window_start ? latest : entry;
}

INLINE uint extend_forwards(global const uchar* in, uint size, uint end, uint offset) {
    const uint limit = size - LAST_LITERALS;
    while (end + 4 <= limit) {
        const uint equal = equal_bytes(load_word(in + end, 0), load_word(in + end - offset, 0));
        if (equal < 4) return end + equal;
        end += 4;
    }
    while (end < limit && in[end] == in[end - offset]) ++end;
    return end;
}

// Gives the block's header. It writes fewer than `size` bytes.
INLINE uint encode_block(global const uchar* in, uint size, global uchar* out, local EncoderMemory* memory) {
    for (uint i = 0; i < TABLE_SIZE; ++i) memory->table[i] = memory->latest[i] = 0;
    uint anchor = 0;
    uint written = 0;
    for (uint first = 1; first + SEARCH_MARGIN <= size;) {
        const uint stride = window_stride(first, anchor);
        const uint stop = min(first + WINDOW * stride, size - SEARCH_MARGIN + 1);
        for (uint at = first; at < stop; at += stride) {
            const uint hash = hash_of(load_word(in + at, 0));
            if (at < anchor) {
                memory->latest[hash] = (ushort)at;
                if (at + REINSERTED == anchor) memory->table[hash] = (ushort)at;
                continue;
            }
            const uint candidate = candidate_for(memory, hash, first);
            memory->table[hash] = memory->latest[hash] = (ushort)at;
            const uint length = probe(in + at, in + candidate);
            if (length == 0) continue;
            if (length < PROBE && at + stride < stop) {
                global const uchar* next = in + at + stride;
                if (probe(next, in + candidate_for(memory, hash_of(load_word(next, 0)), first)) > length) continue;
            }

            const uint offset = at - candidate;
            const uint end = length < PROBE ? at + length : extend_forwards(in, size, at + PROBE, offset);
            const uint start = extend_backwards(in, anchor, at, offset);
            const uint literals = start - anchor;
            const uint bytes = sequence_bytes(literals, end - start);
            if (written + bytes >= size) return STORED | size;
            const uint place = write_sequence(out + written, literals, end - start, offset);
            copy_bytes(out + written + place, in + anchor, literals);
            written += bytes;
            anchor = end;
            if (anchor >= stop + REINSERTED) break;
        }
        first = next_window(first, stride, anchor);
    }
    return finish_block(in, size, anchor, out, written);
}

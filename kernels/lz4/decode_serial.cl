// The steps of decoding, for one work-item.
#pragma once

#include "decoder.cl"

// Adds the bytes that extend a length of 15. They may run one past the block, which the caller sees in `read`.
INLINE uint read_length(Decoder* decoder) {
    uint length = 0;
    uint byte;
    do {
        byte = decoder->read < decoder->in_size ? decoder->in[decoder->read] : 0;
        ++decoder->read;
        length += byte;
    } while (byte == 255);
    return length;
}

INLINE void copy_match(global uchar* to, uint offset, uint length) {
    // Any multiple of the offset is a period too, once that many bytes repeat.
    uint period = offset;
    while (period < 16) period *= 2;
    global const uchar* from = to - offset;
    const uint head = min(length, period - offset);
    for (uint i = 0; i < head; ++i) to[i] = from[i];
    if (head < length) copy_bytes(to + head, to + head - period, length - head);
}

// Takes sequences for as long as their lengths fit their tokens, with copies of a fixed size. What those write too far
// lies within the block, and is overwritten.
INLINE enum Fault take_short_sequences(Decoder* decoder, enum Pass pass) {
    while (decoder->read + 32 <= decoder->in_size && decoder->written + 48 <= decoder->room) {
        global const uchar* in = decoder->in + decoder->read;
        const uint literals = in[0] >> 4;
        const uint length = (in[0] & 15) + MIN_MATCH;
        if (literals == 15 || length == 15 + MIN_MATCH) break;
        const uint offset = in[1 + literals] | in[2 + literals] << 8;
        const uint start = decoder->written + literals;
        const enum Fault fault = check_match(decoder, start, offset, length);
        if (fault != no_fault) return fault;

        if (pass == writing) {
            global uchar* to = decoder->out + start;
            copy_16_bytes(to - literals, in + 1);
            if (offset >= length) {
                copy_16_bytes(to, to - offset);
                if (length > 16) copy_16_bytes(to + 16, to + 16 - offset);
            } else {
                copy_match(to, offset, length);
            }
        }
        decoder->read += 3 + literals;
        decoder->written = start + length;
    }
    return no_fault;
}

// A pass over one block, by a team.
#pragma once

#if SERIAL
#include "decode_serial.cl"
#else
#include "decode_lanes.cl"
#endif

INLINE void take_literals(Decoder* decoder, enum Pass pass, uint count) {
    global const uchar* from = decoder->in + decoder->read;
    if (pass == writing) copy_bytes(decoder->out + decoder->written, from, count);
    if (pass == tracing) {
        global uint* links = decoder->links + decoder->first_link + decoder->written;
        for (uint i = lane_id(); i < count; i += LANES) links[i] = LINK_IS_BYTE | from[i];
    }
    decoder->read += count;
    decoder->written += count;
}

INLINE void take_match(Decoder* decoder, enum Pass pass, uint offset, uint length) {
    if (pass == writing) {
        team_barrier();
        copy_match(decoder->out + decoder->written, offset, length);
    }
    if (pass == tracing) {
        for (uint at = decoder->written + lane_id(); at < decoder->written + length; at += LANES) {
            decoder->links[decoder->first_link + at] = link_to_match(decoder, at, offset);
        }
    }
    decoder->written += length;
}

// A length is at most 255 times the 4 MiB of a block, so no sum here wraps.
INLINE enum Fault take_block(Decoder* decoder, enum Pass pass, global const Block* block) {
    const uint header = block->header;
    decoder->in_size = header & ~STORED;
    decoder->read = 0;
    decoder->written = 0;
    decoder->reach = 0;
    if (header & STORED) {
        if (decoder->in_size > decoder->room) return too_long;
        take_literals(decoder, pass, decoder->in_size);
        return no_fault;
    }
    while (true) {
        enum Fault fault = take_short_sequences(decoder, pass);
        if (fault != no_fault) return fault;
        if (decoder->read == decoder->in_size) return block->is_continued ? no_fault : bad_ending;

        const uint token = decoder->in[decoder->read++];
        uint literals = token >> 4;
        if (literals == 15) literals += read_length(decoder);
        if (decoder->read + literals > decoder->in_size) return cut_short;
        if (decoder->written + literals > decoder->room) return too_long;
        const bool follows_match = decoder->written != 0;
        take_literals(decoder, pass, literals);
        if (decoder->read == decoder->in_size) return follows_match && literals < LAST_LITERALS ? bad_ending : no_fault;

        if (decoder->read + 2 > decoder->in_size) return cut_short;
        const uint offset = decoder->in[decoder->read] | decoder->in[decoder->read + 1] << 8;
        decoder->read += 2;
        uint length = (token & 15) + MIN_MATCH;
        if (length == 15 + MIN_MATCH) length += read_length(decoder);
        if (decoder->read > decoder->in_size) return cut_short;
        fault = check_match(decoder, decoder->written, offset, length);
        if (fault != no_fault) return fault;
        take_match(decoder, pass, offset, length);
    }
}

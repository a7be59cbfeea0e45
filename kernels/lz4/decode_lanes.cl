// The steps of decoding, for a sub-group.
//
// Each lane reads one of the next 32 bytes as if it were a token. The real tokens are those that the first one leads
// to. Their output is then made 32 bytes at a time, a byte for each lane, whichever sequences those belong to.
#pragma once

#include "decoder.cl"

#define MAX_SEQUENCES 11  // that start within 32 bytes
#define WIDE_COPY 64      // from this length on, a run of literals or a match is copied by itself

#if RONDO_NVIDIA >= 80
INLINE uint bits_of_all_lanes(uint bits, local uint* scratch) {
    __asm__ volatile("redux.sync.or.b32 %0, %0, 0xffffffff;" : "+r"(bits));
    return bits;
}
#else
#define EITHER(a, b) ((a) | (b))
RONDO_DEFINE_SUB_GROUP_OPS(either, uint, EITHER)
#define bits_of_all_lanes either_sub_group_reduce
#endif

// Adds the bytes that extend a length of 15. They may run one past the block, which the caller sees in `read`.
INLINE uint read_length(Decoder* decoder) {
    for (uint length = 0;; length += 255 * LANES) {
        const uint at = decoder->read + lane_id();
        const uint byte = at < decoder->in_size ? decoder->in[at] : 0;
        const uint ends = rondo_ballot(byte != 255, decoder->scratch);
        if (ends != 0) {
            const uint last = lowest_bit(ends);
            decoder->read += last + 1;
            return length + 255 * last + rondo_shuffle(byte, last, decoder->scratch);
        }
        decoder->read += LANES;
    }
}

INLINE void copy_match(global uchar* to, uint offset, uint length) {
    global const uchar* from = to - offset;
    uint done = 0;  // a multiple of the offset, until the end
    if (offset < LANES) {
        const uint lane = lane_id();
        const uchar byte = from[lane % offset];
        const uint step = LANES - LANES % offset;
        done = min(length, 16 * step);
        if (lane < step) {
#pragma unroll 1
            for (uint at = lane; at < done; at += step) to[at] = byte;
        }
    }
    while (done < length) {
        team_barrier();
        const uint count = min(offset + done, length - done);
        copy_bytes(to + done, from, count);
        done += count;
    }
}

// Makes the output up to `end` from `decoder->sequences`. A lane with a sequence gives its `own_start`.
INLINE void write_sequences(Decoder* decoder, enum Pass pass, uint own_start, uint end) {
    const uint lane = lane_id();
    global uchar* out = decoder->out;
    local const uint4* next_sequence = decoder->sequences;
    for (uint base = decoder->written; base < end;) {
        team_barrier();
        const uint own_bit = own_start - base < LANES ? 1u << (own_start - base) : 0;
        const uint starts = bits_of_all_lanes(own_bit, decoder->scratch);
        const uint4 sequence = next_sequence[(int)popcount(starts << (LANES - 1 - lane)) - 1];
        next_sequence += popcount(starts);
        const uint literal_shift = sequence.x;
        const uint match_start = sequence.y;
        const uint match_end = sequence.z;
        const uint offset = sequence.w;

        if (pass == writing && starts <= 1) {  // so all lanes have the same sequence
            if (base + WIDE_COPY <= match_start) {
                copy_bytes(out + base, decoder->in + (base + literal_shift), match_start - base);
                base = match_start;
                continue;
            }
            if (base >= match_start && base + WIDE_COPY <= match_end) {
                copy_match(out + base, offset, match_end - base);
                base = match_end;
                continue;
            }
        }

        const uint at = base + lane;
        const bool is_literal = at < match_start;
        if (pass == tracing) {
            if (at < end) {
                decoder->links[decoder->first_link + at] =
                    is_literal ? LINK_IS_BYTE | decoder->in[at + literal_shift] : link_to_match(decoder, at, offset);
            }
        } else {
            // A byte that another lane is making is 256 plus that lane, until it is known.
            uint byte = at < end ? 256 + lane - offset : 0;
            global const uchar* from = is_literal ? decoder->in + (at + literal_shift) : out + (int)(at - offset);
            if (at < end && (is_literal || offset > lane)) byte = *from;
            while (rondo_ballot(byte >= 256, decoder->scratch) != 0) {
                const uint other = rondo_shuffle(byte, byte % LANES, decoder->scratch);
                if (byte >= 256) byte = other;
            }
            if (at < end) out[at] = (uchar)byte;
        }
        base += LANES;
    }
    team_barrier();
}

// Notes a place between two sequences in every CUT_SPACING bytes of the batch, so that the host can cut a large block
// into parts.
INLINE void note_cut(Decoder* decoder) {
    if (decoder->read < decoder->next_cut || decoder->read == decoder->in_size) return;
    const uint stretch = (decoder->cut_base + decoder->read) / CUT_SPACING;
    if (lane_id() == 0) decoder->cuts[stretch] = (uint2)(decoder->read, decoder->written);
    decoder->next_cut = (stretch + 1) * CUT_SPACING - decoder->cut_base;
}

// Takes sequences for as long as each length has at most one byte of its own, and they are not the block's last.
INLINE enum Fault take_short_sequences(Decoder* decoder, enum Pass pass) {
    const uint lane = lane_id();
    local uint* scratch = decoder->scratch;
    global const uchar* in = decoder->in;
    while (true) {
        if (pass == measuring) note_cut(decoder);
        const uint token_at = min(decoder->read + lane, decoder->in_size - 1);
        const uint token = in[token_at];
        const uint literal_extension = in[min(token_at + 1, decoder->in_size - 1)];
        const bool has_many_literals = token >= 0xF0;
        const uint literals = (token >> 4) + (has_many_literals ? literal_extension : 0);
        const uint literals_at = token_at + 1 + has_many_literals;
        const uint offset_at = literals_at + literals;
        bool is_short = literals < 15 + 255 && offset_at + 3 <= decoder->in_size;

        uint offset = 0;
        uint length = (token & 15) + MIN_MATCH;
        const bool is_long_match = length == 15 + MIN_MATCH;
        if (is_short) {
            global const uchar* fields = in + offset_at;
            offset = fields[0] | fields[1] << 8;
            if (is_long_match) length += fields[2];
        }
        is_short = is_short && length < 15 + MIN_MATCH + 255;
        const uint next_token = offset_at + 2 + is_long_match;

        // Each round doubles the tokens that a lane knows to follow its own.
        const uint next_lane = next_token - decoder->read;
        uint chain = 1u << lane | (is_short && next_lane < LANES ? 1u << next_lane : 0);
#pragma unroll
        for (uint known = 1; known < MAX_SEQUENCES; known *= 2) {
            chain |= rondo_shuffle(chain, highest_bit(chain), scratch);
        }
        chain = rondo_shuffle(chain, 0, scratch);
        const bool is_taken = is_short && (chain >> lane & 1);
        const uint taken = rondo_ballot(is_taken, scratch);
        if (taken == 0) return no_fault;

        const uint bytes = is_taken ? literals + length : 0;
        const uint own_end = decoder->written + sum_sub_group_inclusive_scan(bytes, scratch);
        const uint end = rondo_shuffle(own_end, LANES - 1, scratch);
        const uint fault = is_taken ? check_match(decoder, own_end - length, offset, length) : no_fault;
        const uint faulty = rondo_ballot(fault != no_fault, scratch);
        if (faulty != 0) return (enum Fault)rondo_shuffle(fault, lowest_bit(faulty), scratch);

        decoder->read = rondo_shuffle(next_token, highest_bit(taken), scratch);
        if (pass != measuring) {
            const uint own_start = own_end - bytes;
            if (is_taken) {
                decoder->sequences[popcount(taken & rondo_lanes_below())] =
                    (uint4)(literals_at - own_start, own_end - length, own_end, offset);
            }
            write_sequences(decoder, pass, is_taken ? own_start : UINT_MAX, end);
        }
        decoder->written = end;
        if (taken != chain) return no_fault;
    }
}

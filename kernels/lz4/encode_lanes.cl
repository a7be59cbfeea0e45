// Encodes a block with a sub-group. Each lane searches a position of the window; the matches chosen wait in a ring
// until each lane can write one sequence.
#pragma once

#include "match_rules.cl"

#define RING_SIZE (2 * LANES)
#define OWN_LITERALS 12  // the most that a lane copies by itself

// Oclgrind cannot inline a function with a `restrict` parameter.
#ifdef RONDO_NVIDIA
#define RESTRICT restrict
#else
#define RESTRICT
#endif

typedef struct {
    ushort table[TABLE_SIZE];
    ushort4 ring[RING_SIZE];  // the anchor, start, end and offset of a match
    uint scratch[SCRATCH_WORDS];
} EncoderMemory;

INLINE uint lanes_with_hash(uint hash, local uint* scratch) {
#if RONDO_NVIDIA >= 70
    uint lanes;
    __asm__ volatile("match.any.sync.b32 %0, %1, 0xffffffff;" : "=r"(lanes) : "r"(hash));
    return lanes;
#else
    // In halves, because NVIDIA's OpenCL runs out of predicate registers for all the bits at once.
    return rondo_match(hash, HASH_BITS / 2, scratch) & rondo_match(hash >> HASH_BITS / 2, HASH_BITS / 2, scratch);
#endif
}

INLINE uint extend_forwards(global const uchar* in, uint size, uint end, uint offset, local uint* scratch) {
    const uint last_word = size - LAST_LITERALS - 4;
    for (;; end += 4 * LANES) {
        const uint at = min(end + 4 * lane_id(), last_word);
        const uint equal = equal_bytes(load_word(in + at, 0), load_word(in + (at - offset), 0));
        const uint stops = rondo_ballot(equal < 4 || at == last_word, scratch);
        if (stops != 0) return rondo_shuffle(at + equal, lowest_bit(stops), scratch);
    }
}

// Writes `count` matches of the ring from `first` on, if they end before `room`. Gives where they end.
INLINE uint write_matches(global const uchar* RESTRICT in, global uchar* RESTRICT out, uint written, uint room,
                          uint first, uint count, local EncoderMemory* memory) {
    local uint* scratch = memory->scratch;
    const bool has_match = lane_id() < count;
    const uint4 match = has_match ? convert_uint4(memory->ring[(first + lane_id()) % RING_SIZE]) : (uint4)(0u);
    const uint anchor = match.x;
    const uint start = extend_backwards(in, anchor, match.y, match.w);
    const uint literals = start - anchor;
    const uint bytes = has_match ? sequence_bytes(literals, match.z - start) : 0;
    const uint end = written + sum_sub_group_inclusive_scan(bytes, scratch);
    const uint total = rondo_shuffle(end, LANES - 1, scratch);
    if (total >= room) return total;

    uint place = end - bytes;
    if (has_match) place += write_sequence(out + place, literals, match.z - start, match.w);
    if (literals <= OWN_LITERALS) {
#pragma unroll 1
        for (uint done = 0; done < literals; done += 4) {
            const uint word = load_word(in + (anchor + done), 0);
#pragma unroll
            for (uint i = 0; i < 4; ++i) {
                if (done + i < literals) out[place + done + i] = (uchar)(word >> 8 * i);
            }
        }
    }
    for (uint rest = rondo_ballot(literals > OWN_LITERALS, scratch); rest != 0; rest &= rest - 1) {
        const uint lane = lowest_bit(rest);
        const uint to = rondo_shuffle(place, lane, scratch);
        const uint from = rondo_shuffle(anchor, lane, scratch);
        copy_bytes(out + to, in + from, rondo_shuffle(literals, lane, scratch));
    }
    return total;
}

// Gives the block's header. It writes fewer than `size` bytes.
INLINE uint encode_block(global const uchar* RESTRICT in, uint size, global uchar* RESTRICT out,
                         local EncoderMemory* memory) {
    local uint* scratch = memory->scratch;
    const uint lane = lane_id();
    for (uint i = lane; i < TABLE_SIZE / 4; i += LANES) ((local ushort4*)memory->table)[i] = (ushort4)((ushort)0);

    uint anchor = 0;
    uint written = 0;
    uint matches_found = 0;
    uint matches_written = 0;
    for (uint first = 1; first + SEARCH_MARGIN <= size && written < size;) {
        team_barrier();
        const uint stride = window_stride(first, anchor);
        const uint at = first + lane * stride;
        const bool is_searched = at + SEARCH_MARGIN <= size;
        global const uchar* here = in + (is_searched ? at : first);
        const uint hash = hash_of(load_word(here, 0));
        const uint entry = memory->table[hash];
        const uint alike = lanes_with_hash(hash, scratch);
        const uint earlier = alike & rondo_lanes_below();
        const uint candidate = earlier != 0 ? first + highest_bit(earlier) * stride : entry;
        const uint length = is_searched && at >= anchor ? probe(here, in + candidate) : 0;
        const uint next_length = rondo_shuffle_down(length, 1, scratch);

        bool is_offered = length != 0 && next_length <= length;
        uint own_anchor = anchor;  // the end of the last match that starts before this lane
        uint own_end = 0;
        for (uint offers = rondo_ballot(is_offered, scratch); offers != 0; offers = rondo_ballot(is_offered, scratch)) {
            const uint taken = lowest_bit(offers);
            const uint found = rondo_shuffle((at - candidate) << 8 | length, taken, scratch);
            anchor = first + taken * stride + (found & 255);
            if ((found & 255) == PROBE) anchor = extend_forwards(in, size, anchor, found >> 8, scratch);
            if (lane == taken) own_end = anchor;
            if (lane > taken) own_anchor = anchor;
            is_offered = is_offered && at >= anchor;
        }

        team_barrier();
        const bool is_inserted = is_searched && (at >= own_anchor || at + REINSERTED == own_anchor);
        if ((rondo_ballot(is_inserted, scratch) & alike) >> lane == 1) memory->table[hash] = (ushort)at;
        const uint takers = rondo_ballot(own_end != 0, scratch);
        if (own_end != 0) {
            memory->ring[(matches_found + popcount(takers & rondo_lanes_below())) % RING_SIZE] =
                convert_ushort4((uint4)(own_anchor, at, own_end, at - candidate));
        }
        matches_found += popcount(takers);
        first = next_window(first, stride, anchor);

        const uint least = first + SEARCH_MARGIN <= size ? LANES : 1;
        while (matches_found - matches_written >= least) {
            team_barrier();
            const uint count = min(matches_found - matches_written, (uint)LANES);
            written = write_matches(in, out, written, size, matches_written, count, memory);
            matches_written += count;
        }
    }
    return finish_block(in, size, anchor, out, written);
}

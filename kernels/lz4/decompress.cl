// Decompression. The kernels take a list of blocks, each within the input, that ends with one more `target`.

#include "decode_block.cl"
#include "index.cl"
#include "xxh32.cl"
#if !SERIAL
#include "links.cl"
#endif

// Follows the chain of block headers from `at`, and writes their count and then the headers.
kernel void walk_headers(global const uchar* in, ulong size, ulong at, uint checksum_size, global uint* headers,
                         uint most) {
    uint count = 0;
    while (count < most && at + 4 <= size) {
        const uint header = load_field(in + at);
        headers[++count] = header;
        if (header == 0) break;
        at += 4 + (header & ~STORED) + checksum_size;
    }
    headers[0] = count;
}

BLOCK_KERNEL void verify_checksums(global const uchar* in, global const Block* blocks, uint count,
                                   global Verdict* verdict) {
    const uint index = (uint)get_global_id(0);
    if (index >= count || verdict->is_list_refused || !blocks[index].has_checksum) return;
    global const uchar* data = in + blocks[index].source;
    const uint size = blocks[index].header & ~STORED;
    if (xxh32(data, size) != load_field(data + size)) report(verdict, index, wrong_checksum);
}

// Gives each block's size, and how many bytes before it its matches use. `cuts` starts as zeros, or is null.
BLOCK_KERNEL void measure(global const uchar* in, global const Block* blocks, uint count, global uint2* measures,
                          global uint2* cuts, global Verdict* verdict) {
    local uint scratch[SCRATCH_WORDS];
    const uint index = team_id();
    if (index >= count) return;
    Decoder decoder;
    decoder.in = in + blocks[index].source;
    decoder.room = decoder.limit = 1u << blocks[index].limit_bits;
    decoder.history = blocks[index].is_linked ? MAX_OFFSET : 0;
    decoder.cuts = cuts;
    decoder.cut_base = (uint)(blocks[index].source - blocks[0].source);
    decoder.next_cut = cuts ? CUT_SPACING - decoder.cut_base % CUT_SPACING : UINT_MAX;
    decoder.scratch = scratch;
    const enum Fault fault = take_block(&decoder, measuring, blocks + index);
    uint reach = decoder.reach;
#if !SERIAL
    reach = greatest_sub_group_reduce(reach, scratch);
#endif
    if (lane_id() == 0) {
        measures[index] = (uint2)(decoder.written, reach);
        report(verdict, index, fault);
    }
}

INLINE void produce_block(Decoder* decoder, enum Pass pass, global const uchar* in, global const Block* blocks,
                          uint index, global uchar* out, global Verdict* verdict) {
    global const Block* block = blocks + index;
    decoder->in = in + block->source;
    decoder->out = out + block->target;
    decoder->room = (uint)(block[1].target - block->target);
    decoder->limit = 1u << block->limit_bits;
    decoder->history = block->is_linked ? (uint)min(block->target, (ulong)MAX_OFFSET) : 0;
    enum Fault fault = take_block(decoder, pass, block);
    if (fault == no_fault && decoder->written != decoder->room) fault = not_as_planned;
    if (lane_id() == 0) report(verdict, index, fault);
}

#if SERIAL

// Each work-item takes `in_turn` blocks, one after the other.
BLOCK_KERNEL void decode(global const uchar* in, global const Block* blocks, uint first, uint end, global uchar* out,
                         global Verdict* verdict, uint in_turn) {
    if (verdict->is_list_refused) return;
    Decoder decoder;
    const uint own = first + team_id() * in_turn;
    for (uint index = own; index < min(own + in_turn, end); ++index) {
        produce_block(&decoder, writing, in, blocks, index, out, verdict);
    }
}

#else

BLOCK_KERNEL void decode(global const uchar* in, global const Block* blocks, uint first, uint end, global uchar* out,
                         global Verdict* verdict) {
    local uint scratch[SCRATCH_WORDS];
    local uint4 sequences[GROUP_SIZE / LANES][MAX_SEQUENCES];
    const uint index = first + team_id();
    if (index >= end || verdict->is_list_refused) return;
    Decoder decoder;
    decoder.scratch = scratch;
    decoder.sequences = sequences[rondo_sub_group_id()];
    produce_block(&decoder, writing, in, blocks, index, out, verdict);
}

// Only reads `out`, before the first block.
BLOCK_KERNEL void trace(global const uchar* in, global const Block* blocks, uint first, uint end, global uchar* out,
                        global Verdict* verdict, global uint* links) {
    local uint scratch[SCRATCH_WORDS];
    local uint4 sequences[GROUP_SIZE / LANES][MAX_SEQUENCES];
    const uint index = first + team_id();
    if (index >= end) return;
    Decoder decoder;
    decoder.scratch = scratch;
    decoder.sequences = sequences[rondo_sub_group_id()];
    decoder.links = links;
    decoder.first_link = (uint)(blocks[index].target - blocks[first].target);
    produce_block(&decoder, tracing, in, blocks, index, out, verdict);
}

#endif

// Lists the blocks of a frame from its index, which may be damaged or lie.
#pragma once

#include "decoder.cl"

// As in src/lz4/index.hpp.
typedef struct {
    ulong first_header;  // where the first block's header is in the input
    ulong end_mark;
    ulong index;
    ulong content_size;
    uint index_start[4];  // the fields before the entries
    uint block_count;
    uint checksum_size;  // after each block
} IndexLayout;

INLINE bool has_index_start(global const uchar* in, const IndexLayout* layout) {
    bool is_as_expected = load_field(in + layout->end_mark) == 0;
    for (uint i = 0; i < 4; ++i) is_as_expected &= load_field(in + layout->index + 4 * i) == layout->index_start[i];
    return is_as_expected;
}

// One group. Unless it refuses the list, the blocks fill the frame exactly, and so lie within the input.
kernel __attribute__((reqd_work_group_size(INDEX_GROUP_SIZE, 1, 1))) void list_blocks(
    global const uchar* restrict in, IndexLayout layout, global Block* restrict blocks, global Verdict* verdict) {
    local ulong shares[INDEX_GROUP_SIZE];
    global const uchar* entries = in + layout.index + sizeof(layout.index_start);
    const uint item = (uint)get_local_id(0);
    const uint share_size = (layout.block_count + INDEX_GROUP_SIZE - 1) / INDEX_GROUP_SIZE;
    const uint first = min(item * share_size, layout.block_count);
    const uint end = min(first + share_size, layout.block_count);
    const uint framing = 4 + layout.checksum_size;

    ulong share = 0;
    for (uint i = first; i < end; ++i) share += framing + (load_field(entries + 4 * i) & ~STORED);
    shares[item] = share;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong position = layout.first_header;
    for (uint other = 0; other < item; ++other) position += shares[other];

    bool is_sound = true;
    for (uint i = first; i < end; ++i) {
        const uint header = load_field(entries + 4 * i);
        const uint size = header & ~STORED;
        const ulong target = (ulong)i << INDEXED_BLOCK_BITS;
        const ulong content_size = min(layout.content_size - target, 1ul << INDEXED_BLOCK_BITS);
        is_sound &= size <= 1u << INDEXED_BLOCK_BITS && (header & STORED ? size : 255 * size) >= content_size;
        const Block block = {position + 4, target, header, INDEXED_BLOCK_BITS, layout.checksum_size != 0, 0, 0};
        blocks[i] = block;
        position += framing + size;
    }
    if (item == INDEX_GROUP_SIZE - 1) {
        blocks[layout.block_count].target = layout.content_size;
        is_sound &= position == layout.end_mark && has_index_start(in, &layout);
    }
    if (!is_sound) atomic_xchg(&verdict->is_list_refused, 1u);
}

// Compares the list with the frame's own headers.
BLOCK_KERNEL void confirm_headers(global const uchar* in, global const Block* blocks, uint count,
                                  global Verdict* verdict) {
    const uint index = (uint)get_global_id(0);
    if (index >= count || verdict->is_list_refused) return;
    if (load_field(in + blocks[index].source - 4) != blocks[index].header) report(verdict, index, not_as_planned);
}

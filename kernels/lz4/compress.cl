// Compression: blocks are encoded into slots, and then packed into the frame.

#if SERIAL
#include "encode_serial.cl"
#else
#include "encode_lanes.cl"
#endif
#include "xxh32.cl"

// The first `slots_in_frame` slots lie in the frame's own buffer, and the rest in `spare`. See src/lz4/encoder.hpp.
#define SLOT_OF(block)                                                         \
    ((block) < slots_in_frame ? frame + first_slot + (ulong)(block)*SLOT_PITCH \
                              : spare + (ulong)((block)-slots_in_frame) * BLOCK_SIZE)

// A group for each block.
BLOCK_KERNEL void encode(global const uchar* restrict in, ulong size, global uchar* frame, ulong first_slot,
                         uint slots_in_frame, global uchar* spare, global uint* headers) {
    local EncoderMemory memory;
    const uint block = team_id();
    const ulong start = (ulong)block * BLOCK_SIZE;
    const uint header = encode_block(in + start, (uint)min(size - start, (ulong)BLOCK_SIZE), SLOT_OF(block), &memory);
    if (lane_id() == 0) headers[block] = header;
}

// PACK_PARTS teams for each block from `first_block` on. `places` holds where each block's header goes.
kernel __attribute__((reqd_work_group_size(PACK_PARTS * LANES, 1, 1))) void pack(
    global const uchar* in, global uchar* frame, ulong first_slot, uint slots_in_frame, global const uchar* spare,
    global const uint* headers, global const ulong* places, uint first_block) {
    const uint block = first_block + (uint)get_group_id(0);
    const uint header = headers[block];
    const uint size = header & ~STORED;
    global uchar* to = frame + places[block];
    global const uchar* from = header & STORED ? in + (ulong)block * BLOCK_SIZE : SLOT_OF(block);
    if (get_local_id(0) == 0) store_field(to, header);

    const uint part_size = (size + PACK_PARTS - 1) / PACK_PARTS;
    const uint start = min((uint)get_local_id(0) / LANES * part_size, size);
    copy_bytes(to + 4 + start, from + start, min(part_size, size - start));
}

BLOCK_KERNEL void write_checksums(global uchar* frame, global const uint* headers, global const ulong* places,
                                  uint count) {
    const size_t block = get_global_id(0);
    if (block >= count) return;
    global uchar* data = frame + places[block] + 4;
    const uint size = headers[block] & ~STORED;
    store_field(data + size, xxh32(data, size));
}

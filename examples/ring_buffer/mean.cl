#include <rondo/ring.cl>

// The mean of the last FRAMES frames, sample by sample. A tie rounds to even.
kernel void mean(global const uchar* frames, RondoRingIndex index, global uchar* out) {
    const size_t i = get_global_id(0);
    uint sum = 0;
#pragma unroll
    for (uint age = 0; age < FRAMES; ++age) sum += frames[rondo_ring_offset(index, age) + i];

    const uint below = sum / FRAMES;
    const bool round_up = 2 * (sum % FRAMES) + below % 2 > FRAMES;
    out[i] = below + round_up;
}

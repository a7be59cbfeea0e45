#include <rondo/ring.cl>

kernel void triple_and_add(global uint* values, uint term) {
    values[get_global_id(0)] = 3 * values[get_global_id(0)] + term;
}

// Adds its own ids to each work-item's cell of a cube with a side of 64.
kernel void mark_cells(global uint* cube) {
    const uint x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    cube[(z * 64 + y) * 64 + x] += x + 100 * y + 10000 * z;
}

typedef struct {
    uchar small;
    ulong large;
} Mixed;

kernel void echo(global ulong* out, uchar byte, uint4 lanes, Mixed mixed, float real, constant uint* table) {
    out[0] = byte;
    out[1] = lanes.w;
    out[2] = mixed.small;
    out[3] = mixed.large;
    out[4] = as_uint(real);
    out[5] = table[1];
}

// Turns each group's values around, and counts the odd ones.
kernel void reverse_in_groups(global uint* values, global uint* odd, local uint* shared) {
    shared[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    const uint value = shared[get_local_size(0) - 1 - get_local_id(0)];
    values[get_global_id(0)] = value;
    if (value & 1) atomic_inc(odd);
}

// The operations that make pixels the same on every device.
kernel void calculate(global const uint* in, global uint* out) {
    const size_t i = get_global_id(0);
    const float a = (float)(in[i] >> 8), b = (float)(in[i] & 0xffff) * 0x1p-7f;
    out[4 * i] = as_uint(fma(a, a, -b));
    out[4 * i + 1] = convert_uchar_sat_rte(b);
    out[4 * i + 2] = mul_hi(in[i], 0x9e3779b9u);
    out[4 * i + 3] = (uint)(((ulong)in[i] << 20) / 1000003);
}

kernel void stir(global uint* state, uint rounds) {
    for (uint i = 0; i < rounds; ++i) *state = (*state ^ *state >> 7) * 2654435761u + i;
}

kernel void weigh_ages(global const uchar* frames, RondoRingIndex index, global uint* out) {
    uint sum = 0;
    for (uint age = 0; age < index.depth; ++age) {
        sum = 256 * sum + frames[rondo_ring_offset(index, age) + get_global_id(0)];
    }
    out[get_global_id(0)] = sum;
}

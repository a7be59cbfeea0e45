kernel void add(global int* values, int amount) {
    values[get_global_id(0)] += amount;
}

size_t linear_id(void) {
    size_t id = 0;
    for (int d = 2; d >= 0; --d) id = id * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    return id;
}

// Adds to its own cell, so a work-item that runs twice, or outside the range, shows.
kernel void visit(global uint* cells) {
    cells[linear_id()] += 1 + (uint)(get_global_id(0) + get_global_id(1) + get_global_id(2)) + get_work_dim();
}

kernel void visit_in_groups(global uint* cells) {
    bool consistent = true;
    for (uint d = 0; d < 3; ++d) {
        consistent &= get_num_groups(d) * get_local_size(d) == get_global_size(d);
        consistent &= get_global_offset(d) + get_group_id(d) * get_local_size(d) + get_local_id(d) == get_global_id(d);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (consistent) cells[linear_id()] += 1 + (uint)(get_global_id(0) + get_global_id(1) + get_global_id(2)) + get_work_dim();
}

kernel void reverse_in_group(global int* values, local char* unused, local int* tile) {
    const size_t i = get_local_id(0);
    unused[0] = 1;
    tile[i] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - i];
}

__attribute__((reqd_work_group_size(4, 2, 1))) kernel void fixed_groups(global int* out) {
    *out = (int)(10 * get_local_size(0) + get_local_size(1));
}

typedef struct {
    char tag;
    float weights[10];
    long count;
} Settings;

kernel void take_values(global float* out, uchar small, long large, float real, float3 point, Settings settings,
                        global const void* nothing, constant float4* table) {
    out[0] = small;
    out[1] = large;
    out[2] = real;
    out[3] = point.z;
    out[4] = settings.tag + settings.weights[9] + settings.count;
    out[5] = nothing == 0;
    out[6] = table[0].w;
}

kernel void three_lanes(global const float3* points, global float* out) {
    out[0] = sizeof(float3);
    out[1] = sizeof(uchar3);
    out[2] = points[1].x;
}

kernel void add_index(global uchar* bytes) {
    const size_t i = get_global_id(0);
    bytes[i] += (uchar)(1 + (i >> 32) + (i == get_global_size(0) - 1));
}

kernel void store_index(global int* values) {
    values[get_global_id(0)] = (int)get_global_id(0);
}

// Each group adds up its share of `in`, and writes one sum. The group's size is a power of two.
kernel void sum(global const float* in, ulong count, global float* sums, local float* partial) {
    const size_t id = get_local_id(0);
    float own = 0.0f;
    for (size_t i = get_global_id(0); i < count; i += get_global_size(0)) own += in[i];
    partial[id] = own;

    for (size_t active = get_local_size(0) / 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < active) partial[id] += partial[id + active];
    }
    if (id == 0) sums[get_group_id(0)] = partial[0];
}

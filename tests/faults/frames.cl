kernel void add(global const uint* now, global const uint* before, global uint* out) {
    const size_t i = get_global_id(0);
    out[i] = now[i] + before[i];
}

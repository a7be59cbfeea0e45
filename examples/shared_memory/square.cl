kernel void square(global int* values) {
    const size_t i = get_global_id(0);
    values[i] *= values[i];
}

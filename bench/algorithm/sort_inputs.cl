// Inputs for the sorts, the segmented algorithms and SpMV, the same on every device.

uint scramble(ulong index) {
    ulong bits = (index + 1) * 0x9E3779B97F4A7C15UL;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9UL;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBUL;
    return (uint)(bits >> 32);
}

kernel void random_words(global uint* out) {
    out[get_global_id(0)] = scramble(get_global_id(0));
}

kernel void repeat_keys(global ulong* keys, ulong distinct) {
    keys[distinct + get_global_id(0)] = keys[scramble(get_global_id(0)) % distinct];
}

// From -1 to 1.
kernel void random_floats(global float* out) {
    out[get_global_id(0)] = as_int(scramble(get_global_id(0))) * 0x1p-31f;
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void random_doubles(global double* out) {
    out[get_global_id(0)] = as_int(scramble(get_global_id(0))) * 0x1p-31;
}
#endif

// Gives each entry of a square matrix a column: next to its row's others around the diagonal, or else at random in its
// own part of the row, so that they rise.
kernel void choose_columns(global const int* offsets, int rows, int is_banded, global int* columns) {
    const int entry = (int)get_global_id(0);
    int row = 0;
    for (int stride = 1 << 30; stride > 0; stride /= 2) {
        if (stride < rows - row && offsets[row + stride] <= entry) row += stride;
    }
    const int place = entry - offsets[row];
    const int length = offsets[row + 1] - offsets[row];
    const int part = rows / length;
    columns[entry] = is_banded ? clamp(row - length / 2, 0, rows - length) + place
                               : place * part + (int)(scramble(entry) % (uint)part);
}

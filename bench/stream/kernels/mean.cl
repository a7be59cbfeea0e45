// The rounded mean of three frames, 16 bytes a work-item.
kernel void mean_of_3(global const uchar16* a, global const uchar16* b, global const uchar16* c, global uchar16* out) {
    const size_t i = get_global_id(0);
    const ushort16 sum = convert_ushort16(a[i]) + convert_ushort16(b[i]) + convert_ushort16(c[i]);
    out[i] = convert_uchar16((sum + (ushort)1) / (ushort)3);
}

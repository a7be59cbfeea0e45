// Bytes that follow from their index: runs, repeated phrases and noise, by turns.
uchar byte_at(ulong index) {
    const ulong stretch = index / 100003;
    const ulong step = stretch % 3 == 0 ? index / 777 : stretch % 3 == 1 ? index % 1009 + stretch : index;
    const ulong mixed = step * 0x9E3779B97F4A7C15ul;
    return (uchar)((mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9ul >> 56);
}

kernel void make_bytes(global uchar* bytes) {
    bytes[get_global_id(0)] = byte_at(get_global_id(0));
}

kernel void compare_bytes(global const uchar* bytes, global uint* differs) {
    if (bytes[get_global_id(0)] != byte_at(get_global_id(0))) atomic_or(differs, 1u);
}

kernel void count_nonzero(global const uchar* bytes, global uint* count) {
    if (bytes[get_global_id(0)] != 0) atomic_inc(count);
}

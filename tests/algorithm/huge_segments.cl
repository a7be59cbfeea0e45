// Five zeros and then every uint once, shuffled: in order, the key at i is i - 5.
kernel void shuffle_keys(global uint* keys) {
    uint key = (uint)sub_sat((ulong)get_global_id(0), 5UL) * 0x9E3779B1u;
    keys[get_global_id(0)] = (key ^ (key >> 15)) * 0x85EBCA6Bu;
}

kernel void find_misplaced(global const uint* keys, global uint* found) {
    if (keys[get_global_id(0)] != sub_sat((ulong)get_global_id(0), 5UL)) *found = 1;
}

// The same keys in 64 bits and in the same order. Pairs of them differ only in a low byte, which the passes leave out.
kernel void shuffle_wide_keys(global ulong* keys) {
    uint key = (uint)sub_sat((ulong)get_global_id(0), 5UL) * 0x9E3779B1u;
    key = (key ^ (key >> 15)) * 0x85EBCA6Bu;
    keys[get_global_id(0)] = upsample(key & ~1u, key & 1);
}

kernel void find_misplaced_wide(global const ulong* keys, global uint* found) {
    const uint key = (uint)sub_sat((ulong)get_global_id(0), 5UL);
    if (keys[get_global_id(0)] != upsample(key & ~1u, key & 1)) *found = 1;
}

// A matrix's entries, all in column 1: three ones, zeros, and ten fours.
kernel void make_entries(global uchar* columns, global float* values) {
    const size_t i = get_global_id(0);
    columns[i] = 1;
    values[i] = i < 3 ? 1.0f : get_global_size(0) - i <= 10 ? 4.0f : 0.0f;
}

// Five zeros and then every uint once, shuffled: in order, the key at i is i - 5.

kernel void shuffle_keys(global uint* keys) {
    uint key = (uint)sub_sat((ulong)get_global_id(0), 5UL) * 0x9E3779B1u;
    keys[get_global_id(0)] = (key ^ (key >> 15)) * 0x85EBCA6Bu;
}

kernel void find_misplaced(global const uint* keys, global uint* found) {
    if (keys[get_global_id(0)] != sub_sat((ulong)get_global_id(0), 5UL)) *found = 1;
}

// Transfers take no negative pitch, so a host plane that lies bottom-up is turned over on the device.
kernel void reverse_rows(global const uchar* from, ulong from_pitch, global uchar* to, ulong to_pitch) {
    const size_t x = get_global_id(0), y = get_global_id(1);
    to[y * to_pitch + x] = from[(get_global_size(1) - 1 - y) * from_pitch + x];
}

// Random bits from an index.
static inline ulong scramble(ulong index) {
    ulong bits = (index + 1) * 0x9E3779B97F4A7C15ul;
    bits = (bits ^ (bits >> 32)) * 0xD6E8FEB86659FD93ul;
    return bits ^ (bits >> 32);
}

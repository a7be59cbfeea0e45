// The bin of a value among `bins` of equal width; -1 outside them.

// floor(offset * bins / range), exactly, where bins = whole * range + rest and scale = floor(2^64 * rest / range).
static inline long integer_bin(ulong offset, ulong range, ulong whole, ulong rest, ulong scale) {
    if (offset >= range) return -1;
    if (range <= 0x100000000ul && whole == 0) {
        // Rounded up, the scale is off by less than 1 / range over any offset.
        const ulong low = mul_hi((uint)offset, (uint)(scale + 1));
        return (uint)(((ulong)(uint)offset * (uint)((scale + 1) >> 32) + low) >> 32);
    }
    const ulong next = mul_hi(offset, scale) + 1;  // the estimate is right, or one too low
    const ulong edge_high = mul_hi(next, range);
    const ulong value_high = mul_hi(offset, rest);
    const bool reaches_next = value_high > edge_high || (value_high == edge_high && offset * rest >= next * range);
    return offset * whole + (reaches_next ? next : next - 1);
}

// Bin k starts at fma(k, width, lower). A product finds the neighbourhood, and those edges decide.
#define FLOAT_BIN(T)                                                      \
    if (!(x >= lower && x < upper)) return -1;                            \
    long bin = (long)fmin((x - lower) * scale, (T)bins);                  \
    bin = min(bin, bins - 1);                                             \
    while (bin > 0 && x < fma((T)bin, width, lower)) --bin;               \
    while (bin + 1 < bins && x >= fma((T)(bin + 1), width, lower)) ++bin; \
    return bin

static inline long float_bin(float x, float lower, float upper, float width, float scale, long bins) {
    FLOAT_BIN(float);
}

#ifdef cl_khr_fp64
static inline long double_bin(double x, double lower, double upper, double width, double scale, long bins) {
    FLOAT_BIN(double);
}
#endif

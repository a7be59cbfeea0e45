// Takes R, G and B through a table of float4. `numbers` has the table's first entry and its last index along a side;
// and for each channel, a scale and an offset that take its domain to 0 to 1.

// The entry at or below each value, which has one above it, and the way from there to the value.
INLINE int8 lut_cell(const Run* run, NUMBERS numbers, int c, float8* fraction) {
    const float8 place = saturated(mad8(run->x[c], numbers[2 + 2 * c], numbers[3 + 2 * c])) * numbers[1];
    const int8 cell = min(convert_int8(place), (int8)((int)numbers[1] - 1));
    *fraction = place - convert_float8(cell);
    return cell;
}

INLINE void lut_entries(global const float* table, NUMBERS numbers, int8 index, float8* channels) {
    global const float4* const entries = (global const float4*)table + (uint)numbers[0];
    const float16 low = (float16)(entries[index.s0], entries[index.s1], entries[index.s2], entries[index.s3]);
    const float16 high = (float16)(entries[index.s4], entries[index.s5], entries[index.s6], entries[index.s7]);
    channels[0] = (float8)(low.s048c, high.s048c);
    channels[1] = (float8)(low.s159d, high.s159d);
    channels[2] = (float8)(low.s26ae, high.s26ae);
}

INLINE void lut_1d(Run* run, NUMBERS numbers, global const float* table) {
    UNROLLED for (int c = 0; c < 3; ++c) {
        float8 fraction;
        float8 below[3];
        float8 above[3];
        const int8 cell = lut_cell(run, numbers, c, &fraction);
        lut_entries(table, numbers, cell, below);
        lut_entries(table, numbers, cell + 1, above);
        run->x[c] = fma(fraction, above[c] - below[c], below[c]);
    }
}

// Walks from a cell's lowest corner to its highest, along the axes in the order of their fractions. Red is the table's
// fastest axis.
INLINE void lut_3d(Run* run, NUMBERS numbers, global const float* table) {
    const int side = (int)numbers[1] + 1;
    float8 r, g, b;
    const int8 corner =
        lut_cell(run, numbers, 0, &r) + side * (lut_cell(run, numbers, 1, &g) + side * lut_cell(run, numbers, 2, &b));
    const int8 along_largest = (r >= g) & (r >= b) ? (int8)(1) : g >= b ? (int8)(side) : (int8)(side * side);
    const int8 along_least = (b <= g) & (b <= r) ? (int8)(side * side) : g <= r ? (int8)(side) : (int8)(1);
    const int diagonal = 1 + side + side * side;
    const int8 stops[3] = {corner + along_largest, corner + diagonal - along_least, corner + diagonal};
    const float8 shares[3] = {at_least(at_least(r, g), b), at_least(at_most(r, g), at_most(at_least(r, g), b)),
                              at_most(at_most(r, g), b)};

    float8 last[3];
    lut_entries(table, numbers, corner, last);
    UNROLLED for (int c = 0; c < 3; ++c) run->x[c] = last[c];
    UNROLLED for (int i = 0; i < 3; ++i) {
        float8 next[3];
        lut_entries(table, numbers, stops[i], next);
        UNROLLED for (int c = 0; c < 3; ++c) {
            run->x[c] = fma(shares[i], next[c] - last[c], run->x[c]);
            last[c] = next[c];
        }
    }
}

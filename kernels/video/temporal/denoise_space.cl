// Over space: in blocks of 8x8 samples, one at every cell, cosine coefficients that are small for the noise left there
// are taken as noise. The transform is H.264's, which needs only sums and shifts.

// A coefficient is no noise from this size up, in 64ths of its noise's deviation: the more so, the lower its frequency.
#define LOWEST_THRESHOLD 210
#define THRESHOLD_SLOPE 6
// Below the threshold, the noise in it grows this many halves as fast as it shrinks, until it is all noise.
#define STEEPNESS 3

// The lengths of the transform's rows, in 64ths, and 2^13 over their squares.
#define ROW_LENGTHS (int8)(181, 192, 143, 192, 181, 192, 143, 192)
#define ROW_SCALES (int8)(1024, 907, 1638, 907, 1024, 907, 1638, 907)
// A block's share of each of its rows and columns, in eighths. Two blocks overlap, and their shares make a whole.
#define BLOCK_SHARES (int8)(1, 3, 5, 7, 7, 5, 3, 1)

INLINE void transform_columns(int8* rows) {
    const int8 s07 = rows[0] + rows[7], s16 = rows[1] + rows[6], s25 = rows[2] + rows[5], s34 = rows[3] + rows[4];
    const int8 d07 = rows[0] - rows[7], d16 = rows[1] - rows[6], d25 = rows[2] - rows[5], d34 = rows[3] - rows[4];
    const int8 even0 = s07 + s34, even1 = s16 + s25, even2 = s07 - s34, even3 = s16 - s25;
    const int8 odd0 = d16 + d25 + d07 + (d07 >> 1);
    const int8 odd1 = d07 - d34 - d25 - (d25 >> 1);
    const int8 odd2 = d07 + d34 - d16 - (d16 >> 1);
    const int8 odd3 = d16 - d25 + d34 + (d34 >> 1);
    rows[0] = even0 + even1;
    rows[1] = odd0 + (odd3 >> 2);
    rows[2] = even2 + (even3 >> 1);
    rows[3] = odd1 + (odd2 >> 2);
    rows[4] = even0 - even1;
    rows[5] = odd2 - (odd1 >> 2);
    rows[6] = (even2 >> 1) - even3;
    rows[7] = (odd0 >> 2) - odd3;
}

// The transpose of that, which undoes it but for ROW_SCALES.
INLINE void restore_columns(int8* rows) {
    const int8 even0 = rows[0] + rows[4], even1 = rows[0] - rows[4];
    const int8 even2 = rows[2] + (rows[6] >> 1), even3 = (rows[2] >> 1) - rows[6];
    const int8 odd0 = rows[1] + (rows[7] >> 2), odd1 = rows[3] - (rows[5] >> 2);
    const int8 odd2 = rows[5] + (rows[3] >> 2), odd3 = (rows[1] >> 2) - rows[7];
    const int8 s07 = even0 + even2, s16 = even1 + even3, s25 = even1 - even3, s34 = even0 - even2;
    const int8 d07 = odd1 + odd2 + odd0 + (odd0 >> 1);
    const int8 d16 = odd0 + odd3 - odd2 - (odd2 >> 1);
    const int8 d25 = odd0 - odd3 - odd1 - (odd1 >> 1);
    const int8 d34 = odd2 - odd1 + odd3 + (odd3 >> 1);
    rows[0] = s07 + d07;
    rows[1] = s16 + d16;
    rows[2] = s25 + d25;
    rows[3] = s34 + d34;
    rows[4] = s34 - d34;
    rows[5] = s25 - d25;
    rows[6] = s16 - d16;
    rows[7] = s07 - d07;
}

INLINE void transpose(int8* r) {
#define COLUMN(c) (int8)(r[0].c, r[1].c, r[2].c, r[3].c, r[4].c, r[5].c, r[6].c, r[7].c)
    const int8 columns[8] = {COLUMN(s0), COLUMN(s1), COLUMN(s2), COLUMN(s3),
                             COLUMN(s4), COLUMN(s5), COLUMN(s6), COLUMN(s7)};
#pragma unroll
    for (int i = 0; i < 8; ++i) r[i] = columns[i];
}

// Rounded down. Devices round a float's root differently, so it is only a guess.
INLINE int square_root(int value) {
    const int guess = (int)native_sqrt((float)value + 0.5f);
    return guess - (guess * guess > value) + ((guess + 1) * (guess + 1) <= value);
}

// Replaces each coefficient by the noise in it, scaled for the way back with 4 bits of fraction.
INLINE void keep_noise(int8* rows, int deviation) {
    int lengths[8];
    int scales[8];
    vstore8(ROW_LENGTHS, 0, lengths);
    vstore8(ROW_SCALES, 0, scales);
#pragma unroll
    for (int i = 0; i < 8; ++i) {
        const int8 thresholds = LOWEST_THRESHOLD + THRESHOLD_SLOPE * ((int8)(0, 1, 2, 3, 4, 5, 6, 7) + i);
        const int8 threshold = (thresholds * ROW_LENGTHS * lengths[i] >> 12) * deviation >> 6;
        const int8 room = max(STEEPNESS * (threshold - max(rows[i], -rows[i])) >> 1, (int8)0);
        rows[i] = (min(max(rows[i], -room), room) * (ROW_SCALES * scales[i] >> 11) + (1 << 10)) >> 11;
    }
    rows[0].s0 = 0;
}

INLINE void load_cell_pair(int8* rows, global const ushort16* cells) {
    const ushort16 left = cells[0];
    const ushort16 right = cells[1];
    rows[0] = convert_int8((ushort8)(left.s0123, right.s0123));
    rows[1] = convert_int8((ushort8)(left.s4567, right.s4567));
    rows[2] = convert_int8((ushort8)(left.s89ab, right.s89ab));
    rows[3] = convert_int8((ushort8)(left.scdef, right.scdef));
}

INLINE void store_cell_pair(const int8* rows, global short16* left, global short16* right) {
    *left = convert_short16((int16)(rows[0].lo, rows[1].lo, rows[2].lo, rows[3].lo));
    *right = convert_short16((int16)(rows[0].hi, rows[1].hi, rows[2].hi, rows[3].hi));
}

// The noise has a layer of cells for each quarter of a block, so that no two blocks write the same place.
kernel void find_noise(Stack stack, global const int* restrict sigmas, global const ushort16* restrict blended,
                       global const ushort* restrict variances, NOISE(short16)) {
    FOR_EACH_PLACE(place, stack) {
        if (place.x >= place.width - 1 || place.y >= place.height - 1) continue;
        const size_t upper = cell_index(stack, place);
        const size_t lower = upper + stack.width;
        const int variance = (variances[upper] + variances[upper + 1] + variances[lower] + variances[lower + 1]) / 4;
        const int deviation = sigma_of(sigmas, place.part) * square_root(variance * ONE) >> ONE_BITS;

        int8 rows[8];
        load_cell_pair(rows, blended + upper);
        load_cell_pair(rows + 4, blended + lower);
        transform_columns(rows);
        transpose(rows);
        transform_columns(rows);
        keep_noise(rows, deviation);
        restore_columns(rows);
        transpose(rows);
        restore_columns(rows);

        int shares[8];
        vstore8(BLOCK_SHARES, 0, shares);
#pragma unroll
        for (int i = 0; i < 8; ++i) {
            rows[i] = min(max((rows[i] * (BLOCK_SHARES * shares[i]) + (1 << 9)) >> 10, (int8)SHRT_MIN), (int8)SHRT_MAX);
        }
        store_cell_pair(rows, NOISE_AT(0, upper), NOISE_AT(1, upper) + 1);
        store_cell_pair(rows + 4, NOISE_AT(2, lower), NOISE_AT(3, lower) + 1);
    }
}

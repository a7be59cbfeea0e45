// Reads 8x8 samples from between those of a plane, with six taps along each axis.

#define TAPS 6
#define TAPS_BEFORE 2

// The taps for a place at `part` of the way from the third sample to the fourth, by barycentric interpolation. Binomial
// weights would give Lagrange's polynomial. These flatter ones keep more of the finest detail, and amplify no
// frequency, which would build up in a running mean.
INLINE void find_taps(float part, float* taps) {
    const float8 distances = at_least(magnitude(EIGHT_LANES - (part + TAPS_BEFORE)), (float8)(0x1p-20f));
    const float8 terms = (float8)(1.0f, -3.55f, 6.05f, 6.05f, -3.55f, 1.0f, 0.0f, 0.0f) * reciprocal(distances);
    vstore8(terms * inverse(sum_of(terms)), 0, taps);
}

// The first sample that it gives lies `part` of a sample right of and below `corner`.
INLINE void interpolate(global const float* corner, int pitch, float2 part, float8* rows) {
    float across[8], down[8];
    find_taps(part.x, across);
    find_taps(part.y, down);
    global const float* row = corner - TAPS_BEFORE * ((long)pitch + 1);
    UNROLLED for (int i = 0; i < 7 + TAPS; ++i, row += pitch) {
        float8 line = load8(row) * across[0];
        UNROLLED for (int k = 1; k < TAPS; ++k) line = fma(load8(row + k), (float8)(across[k]), line);
        if (i < 8) rows[i] = line * down[0];
        UNROLLED for (int k = 1; k < TAPS; ++k) {
            if (i >= k && i - k < 8) rows[i - k] = fma(line, (float8)(down[k]), rows[i - k]);
        }
    }
}

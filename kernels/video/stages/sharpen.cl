// `x` is the blur, and `second` the picture. `numbers` has the amount.
INLINE void sharpen(Run* run, NUMBERS numbers) {
    UNROLLED for (int c = 0; c < 3; ++c)
        run->x[c] = fma(run->second[c] - run->x[c], (float8)(numbers[0]), run->second[c]);
    run->x[ALPHA] = run->second[ALPHA];
}

// `numbers` has the lowest and the highest value of each channel.
INLINE void clip(Run* run, NUMBERS numbers) {
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        run->x[c] = at_most(at_least(run->x[c], (float8)(numbers[2 * c])), (float8)(numbers[2 * c + 1]));
    }
}

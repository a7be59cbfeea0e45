// Raises luma to the power in `numbers`. Black and what is below it stay.
INLINE void raise_luma(Run* run, NUMBERS numbers) {
    if (numbers[0] == 1.0f) return;
    run->x[0] = run->x[0] > 0x1p-100f ? power_of_two(binary_logarithm(run->x[0]) * numbers[0]) : run->x[0];
}

// Over time: a Kalman filter for each cell keeps a running mean of the past, and the next two frames are added to it.
// Each counts by how well the patch around the cell matches the present frame.

// A mismatch is a mean squared difference, where noise of a variance of ONE alone gives MATCH.
#define MATCH 256
// How much the differences of samples, of 2x2 squares and of the whole cell count in it, in sixteenths.
#define SAMPLE_WEIGHT 6
#define SQUARE_WEIGHT 6
#define CELL_WEIGHT 4
// The mismatch that is put down to chance in a patch of 3x3 cells and in one cell, in sixteenths of what noise gives.
#define PATCH_TOLERANCE 19
#define CELL_TOLERANCE 72
// What the rest adds to a frame's variance, in sixteenths.
#define PAST_PENALTY 40
#define AHEAD_PENALTY 48
// Below this much, which chance may still give, it adds in proportion to its square.
#define CERTAIN_EXCESS 512
// A sample that differs by this many sixteenths of sigma is left out, whatever its patch does.
#define OUTLIER 80
#define LEAST_VARIANCE (ONE / 48)

INLINE int mismatch(int16 difference, int sigma, int per_sigma) {
    const int16 far = 10 * sigma;
    const int16 sixteenths = (min(max(difference, -far), far) * per_sigma + (1 << 15)) >> 16;
    const int8 pairs = sixteenths.even + sixteenths.odd;
    const int4 squares = pairs.s0145 + pairs.s2367;
    const int whole = squares.x + squares.y + squares.z + squares.w;
    const int4 square_energies = squares * squares;
    const int sum = SAMPLE_WEIGHT * sum_of_lanes(sixteenths * sixteenths) +
                    SQUARE_WEIGHT * (square_energies.x + square_energies.y + square_energies.z + square_energies.w) +
                    CELL_WEIGHT * whole * whole;
    return min(sum >> 8, 65535);
}

// Writes each cell's mismatch with the past and the two frames ahead.
kernel void compare(Stack stack, global const int* restrict sigmas, global const ushort16* present,
                    global const ushort16* past, global const ushort16* next, global const ushort16* second,
                    global ushort4* restrict mismatches) {
    FOR_EACH_PLACE(place, stack) {
        const size_t cell = cell_index(stack, place);
        const int sigma = max(sigma_of(sigmas, place.part), 1);
        const int per_sigma = (1 << 20) / sigma;
        const int16 now = convert_int16(present[cell]);
        mismatches[cell] = convert_ushort4((int4)(mismatch(convert_int16(past[cell]) - now, sigma, per_sigma),
                                                  mismatch(convert_int16(next[cell]) - now, sigma, per_sigma),
                                                  mismatch(convert_int16(second[cell]) - now, sigma, per_sigma), 0));
    }
}

// The mean over the 3x3 cells around `cell`.
INLINE int4 patch_mismatch(global const ushort4* cell, Place place, int stride) {
    const int left = place.x > 0 ? -1 : 0;
    const int right = place.x < place.width - 1 ? 1 : 0;
    global const ushort4* rows[3] = {place.y > 0 ? cell - stride : cell, cell,
                                     place.y < place.height - 1 ? cell + stride : cell};
    int4 sum = 0;
#pragma unroll
    for (int i = 0; i < 3; ++i) {
        sum += convert_int4(rows[i][left]) + convert_int4(rows[i][0]) + convert_int4(rows[i][right]);
    }
    return sum / 9;
}

// The step from `from` to `to`, or 0 where that is too far for noise.
INLINE int16 step_towards(int16 from, int16 to, int limit) {
    const int16 difference = to - from;
    return difference & (difference < limit) & (difference > -limit);
}

INLINE int product(int a, int b) {
    return (a * b + ONE / 2) >> ONE_BITS;
}

// Brings `past` up to the present, and writes its blend with the frames ahead, each with the variance left in it.
kernel void blend(Stack stack, global const int* restrict sigmas, global const ushort4* restrict mismatches,
                  global const ushort16* present, global const ushort16* next, global const ushort16* second, int ahead,
                  int has_past, global ushort16* restrict past, global ushort* restrict past_variances,
                  global ushort16* restrict blended, global ushort* restrict variances) {
    FOR_EACH_PLACE(place, stack) {
        const size_t cell = cell_index(stack, place);
        const int limit = sigma_of(sigmas, place.part) * OUTLIER / 16;
        const int old_variance = has_past ? past_variances[cell] : ONE;

        const int4 by_noise = (int4)(ONE + old_variance, 2 * ONE, 2 * ONE, 0) / (ONE / MATCH);
        const int4 in_patch = 16 * patch_mismatch(mismatches + cell, place, stack.width) - PATCH_TOLERANCE * by_noise;
        const int4 in_cell = 16 * convert_int4(mismatches[cell]) - CELL_TOLERANCE * by_noise;
        const int4 excess = min(max(max(in_patch, in_cell), (int4)0), (int4)(16 * ONE));
        const int4 penalty = excess * min(excess >> 4, (int4)CERTAIN_EXCESS) / CERTAIN_EXCESS *
                             (int4)(PAST_PENALTY, AHEAD_PENALTY, AHEAD_PENALTY, 0) / 16;

        int16 mean = convert_int16(present[cell]);
        int variance = ONE;
        if (has_past) {
            const int share = penalty.x > 16 * ONE ? 0 : ONE * ONE / (ONE + old_variance + penalty.x);
            mean += (step_towards(mean, convert_int16(past[cell]), limit) * share + ONE / 2) >> ONE_BITS;
            variance = max(ONE - share, LEAST_VARIANCE);
        }
        past[cell] = convert_ushort16(mean);
        past_variances[cell] = variance;

        const int next_weight = ahead < 1 || penalty.y > 16 * ONE ? 0 : variance * ONE / (ONE + penalty.y);
        const int second_weight = ahead < 2 || penalty.z > 16 * ONE ? 0 : variance * ONE / (ONE + penalty.z);
        const int own_share = ONE * ONE / (ONE + next_weight + second_weight);
        const int next_share = next_weight * own_share >> ONE_BITS;
        const int second_share = second_weight * own_share >> ONE_BITS;
        const int16 steps = step_towards(mean, convert_int16(next[cell]), limit) * next_share +
                            step_towards(mean, convert_int16(second[cell]), limit) * second_share;
        blended[cell] = convert_ushort16(mean + ((steps + ONE / 2) >> ONE_BITS));
        variances[cell] = product(product(own_share, own_share), variance) + product(next_share, next_share) +
                          product(second_share, second_share);
    }
}

// Operations over time. Samples are floats if FLOATING is 1.
#include "runs.cl"

#pragma OPENCL FP_CONTRACT OFF

// A ring's rows are aligned and padded to whole runs.
#define WINDOW_RUN(window, offset, place) \
    to_run(load_whole((global const Sample*)(WINDOW_FRAME(window, offset) + WINDOW_ROW(window, place.part, place.y)) + place.x * RUN, \
                      0, 1, RUN, WIDEST_ACCESS))
#define RUN_START(Samples, frame, place) ((global Samples*)ROW(frame, place.part, place.y) + place.x * RUN)
// The stack's widths count samples, and a place's `x` counts runs.
#define SAMPLES_LEFT(place) (place.width - place.x * RUN)
#define FOR_EACH_RUN(place, stack) for (Place place = place_in(stack); SAMPLES_LEFT(place) > 0; place.x = NEXT_X(place))

#if FLOATING
typedef float16 Values;
#define SIGN_BIT ((Sample)1 << (8 * SAMPLE_BYTES - 1))

INLINE Values values_of(Run run, int shift) {
#if SAMPLE_BYTES == 2
    return vload_half16(0, (const half*)&run);
#else
    return as_float16(run);
#endif
}

INLINE Run run_of(Values values, int shift) {
#if SAMPLE_BYTES == 2
    Run run;
    vstore_half16_rte(values, 0, (half*)&run);
    return run;
#else
    return as_uint16(values);
#endif
}

INLINE Values scaled(Values sum, float scale) {
    return sum * scale;
}

INLINE Run distance_of(Run a, Run b, int shift) {
    return run_of(fabs(values_of(a, shift) - values_of(b, shift)), shift);
}

// A key is an unsigned integer that sorts as the sample does.
INLINE Run key_of(Run run, int shift) {
    return run >= (Run)SIGN_BIT ? ~run : run | (Run)SIGN_BIT;
}

INLINE Run run_of_key(Run key) {
    return key >= (Run)SIGN_BIT ? key ^ (Run)SIGN_BIT : ~key;
}
#else
typedef int16 Values;

INLINE Values values_of(Run run, int shift) {
    return convert_int16(run) >> SHIFT(shift);
}

INLINE Run run_of(Values values, int shift) {
    return to_run(values << SHIFT(shift));
}

// FFmpeg's rounding: one correctly rounded product, then to even. Adding 2^23 leaves that integer in the low bits.
INLINE Values scaled(Values sum, float scale) {
    return as_int16(convert_float16(sum) * scale + 0x1p23f) - as_int(0x1p23f);
}

INLINE Run key_of(Run run, int shift) {
    return run & (Run)(Sample)(~0u << SHIFT(shift));
}

INLINE Run run_of_key(Run key) {
    return key;
}

INLINE Run distance_of(Run a, Run b, int shift) {
    return max(key_of(a, shift), key_of(b, shift)) - min(key_of(a, shift), key_of(b, shift));
}
#endif

kernel void mean(FRAME(out), Stack planes, int shift, WINDOW(in), int first, int count, float scale) {
    FOR_EACH_RUN(place, planes) {
        Values sum = values_of(WINDOW_RUN(in, first, place), shift);
#pragma unroll 4
        for (int i = 1; i < count; ++i) sum += values_of(WINDOW_RUN(in, first + i, place), shift);
        store_run(run_of(scaled(sum, scale), shift), RUN_START(Sample, out, place), SAMPLES_LEFT(place));
    }
}

kernel void median(FRAME(out), Stack planes, int shift, WINDOW(in), int first, int count) {
    FOR_EACH_RUN(place, planes) {
#if SORTED_FRAMES
        // An insertion sort that keeps the upper half. The compiler drops the steps that cannot reach its lowest.
#define KEPT (SORTED_FRAMES - SORTED_FRAMES / 2)
        Run largest[KEPT];
#pragma unroll
        for (int i = 0; i < SORTED_FRAMES; ++i) {
            Run key = key_of(WINDOW_RUN(in, first + i, place), shift);
#pragma unroll
            for (int rank = 0; rank < KEPT; ++rank) {
                if (rank == i) largest[rank] = key;
                if (rank >= i) continue;
                const Run lower = min(key, largest[rank]);
                largest[rank] = max(key, largest[rank]);
                key = lower;
            }
        }
        const Run middle = largest[KEPT - 1];
#else
        // Bit by bit, the largest key with at most half of the frames below it.
        Run middle = (Run)0;
        for (Sample bit = (Sample)1 << (8 * SAMPLE_BYTES - 1); bit != 0; bit >>= 1) {
            const Run trial = middle | (Run)bit;
            Run below = (Run)0;
            for (int i = 0; i < count; ++i) below -= as_run(key_of(WINDOW_RUN(in, first + i, place), shift) < trial);
            middle = below <= (Run)(Sample)(count / 2) ? trial : middle;
        }
#endif
        store_run(run_of_key(middle), RUN_START(Sample, out, place), SAMPLES_LEFT(place));
    }
}

kernel void difference(FRAME(out), Stack planes, int shift, CONST_FRAME(a), CONST_FRAME(b)) {
    FOR_EACH_RUN(place, planes) {
        const int left = SAMPLES_LEFT(place);
        const Run from_a = to_run(load_run(RUN_START(const Sample, a, place), 0, 1, left));
        const Run from_b = to_run(load_run(RUN_START(const Sample, b, place), 0, 1, left));
        store_run(distance_of(from_a, from_b, shift), RUN_START(Sample, out, place), left);
    }
}

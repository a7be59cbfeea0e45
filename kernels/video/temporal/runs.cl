// Runs of 16 samples of SAMPLE_BYTES each, at any sample's address.
#include "frames.cl"

#define RUN 16

#if SAMPLE_BYTES == 1
typedef uchar Sample;
typedef uchar16 Run;
typedef uint4 RunWords;
#define to_run convert_uchar16
#define as_run as_uchar16
#define load_words vload4
#elif SAMPLE_BYTES == 2
typedef ushort Sample;
typedef ushort16 Run;
typedef uint8 RunWords;
#define to_run convert_ushort16
#define as_run as_ushort16
#define load_words vload8
#else
typedef uint Sample;
typedef uint16 Run;
typedef uint16 RunWords;
#define to_run convert_uint16
#define as_run as_uint16
#define load_words vload16
#endif

// Only samples of 16 bits have unused ones.
#define SHIFT(shift) (SAMPLE_BYTES == 2 ? (shift) : 0)

// A CPU loads a vector from any address. A GPU makes `vload16` sixteen loads.
#ifdef RONDO_CPU
#define IS_WORTH_A_CAST(pointer, alignment) false
#else
#define IS_WORTH_A_CAST(pointer, alignment) ((size_t)(pointer) % (alignment) == 0)
#endif

INLINE Run load_whole_run(global const Sample* from) {
    if (IS_WORTH_A_CAST(from, sizeof(Run))) return as_run(*(global const RunWords*)from);
    if (IS_WORTH_A_CAST(from, sizeof(uint))) return as_run(load_words(0, (global const uint*)from));
    return vload16(0, from);
}

// Every `step`th sample, of which there are `count`. The lanes past them are 0.
INLINE Run load_run(global const Sample* from, int step, int count) {
    if (step == 1 && count >= RUN) return load_whole_run(from);
    Sample samples[RUN];
#pragma unroll
    for (int i = 0; i < RUN; ++i) samples[i] = i < count ? from[i * step] : 0;
    return vload16(0, samples);
}

// The samples of a component from `x` on, in a row of its plane.
INLINE Run load_component(global const uchar* row, Component component, int x) {
    global const Sample* pixels = (global const Sample*)row + x * component.step;
    if (component.step == 2 && component.width - x >= RUN) {
        const Run first = load_whole_run(pixels);
        const Run second = load_whole_run(pixels + RUN);
        return component.offset == 0 ? (Run)(first.even, second.even) : (Run)(first.odd, second.odd);
    }
    return load_run(pixels + component.offset, component.step, component.width - x);
}

// Stores the first `count` lanes, or all.
INLINE void store_run(Run run, global Sample* to, int count) {
    if (count < RUN) {
        Sample samples[RUN];
        vstore16(run, 0, samples);
#pragma unroll
        for (int i = 0; i < RUN; ++i) {
            if (i < count) to[i] = samples[i];
        }
    } else if (IS_WORTH_A_CAST(to, sizeof(Run))) {
        *(global Run*)to = run;
    } else {
        vstore16(run, 0, to);
    }
}

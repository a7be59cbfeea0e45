// Runs of 16 samples of SAMPLE_BYTES each, at any sample's address.
#include "frames.cl"

#define RUN 16

#if SAMPLE_BYTES == 1
typedef uchar Sample;
typedef uchar16 Run;
typedef uint4 RunWords;
#define to_run convert_uchar16
#define as_run as_uchar16
#define as_words as_uint4
#define load_words vload4
#elif SAMPLE_BYTES == 2
typedef ushort Sample;
typedef ushort16 Run;
typedef uint8 RunWords;
#define to_run convert_ushort16
#define as_run as_ushort16
#define as_words as_uint8
#define load_words vload8
#else
typedef uint Sample;
typedef uint16 Run;
typedef uint16 RunWords;
#define to_run convert_uint16
#define as_run as_uint16
#define as_words as_uint16
#define load_words vload16
#endif

// Only samples of 16 bits have unused ones.
#define SHIFT(shift) (SAMPLE_BYTES == 2 ? (shift) : 0)

#ifdef RONDO_CPU
// Unrolled, a rare path would make the compiler split the vectors of the usual one too.
#define UNROLL_ON_GPU _Pragma("unroll 1")

// A CPU moves a vector at any address.
typedef struct __attribute__((packed)) {
    Run run;
} PackedRun;

INLINE Run load_whole_run(global const Sample* from) {
    return ((global const PackedRun*)from)->run;
}

INLINE void store_whole_run(Run run, global Sample* to) {
    ((global PackedRun*)to)->run = run;
}
#else
#define UNROLL_ON_GPU _Pragma("unroll")

// A GPU makes `vload16` sixteen loads.
INLINE Run load_whole_run(global const Sample* from) {
    if ((size_t)from % sizeof(Run) == 0) return as_run(*(global const RunWords*)from);
    if ((size_t)from % sizeof(uint) == 0) return as_run(load_words(0, (global const uint*)from));
    return vload16(0, from);
}

INLINE void store_whole_run(Run run, global Sample* to) {
    if ((size_t)to % sizeof(Run) == 0) {
        *(global RunWords*)to = as_words(run);
    } else {
        vstore16(run, 0, to);
    }
}
#endif

// Every `step`th sample, of which there are `count`. The lanes past them are 0.
INLINE Run load_run(global const Sample* from, int step, int count) {
    if (step == 1 && count >= RUN) return load_whole_run(from);
    Sample samples[RUN];
    UNROLL_ON_GPU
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
    if (count >= RUN) {
        store_whole_run(run, to);
        return;
    }
    Sample samples[RUN];
    vstore16(run, 0, samples);
    UNROLL_ON_GPU
    for (int i = 0; i < RUN; ++i) {
        if (i < count) to[i] = samples[i];
    }
}

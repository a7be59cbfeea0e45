// Runs of 16 samples of SAMPLE_BYTES each, at any sample's address.
#include "frames.cl"

#define RUN MOST_LANES

typedef SAMPLES(16) Run;
#if SAMPLE_BYTES == 1
typedef uint4 RunWords;
#define to_run convert_uchar16
#define as_run as_uchar16
#define as_words as_uint4
#elif SAMPLE_BYTES == 2
typedef uint8 RunWords;
#define to_run convert_ushort16
#define as_run as_ushort16
#define as_words as_uint8
#else
typedef uint16 RunWords;
#define to_run convert_uint16
#define as_run as_uint16
#define as_words as_uint16
#endif

// Only samples of 16 bits have unused ones.
#define SHIFT(shift) (SAMPLE_BYTES == 2 ? (shift) : 0)

// The samples of a component from `x` on, in a row of its plane. The lanes past its end are 0.
INLINE uint16 load_component(global const uchar* row, Component component, int x) {
    return load_run((global const Sample*)row + x * component.step, component.offset, component.step, component.width - x);
}

INLINE void store_whole_run(Run run, global Sample* to) {
#if MOVES_WORDS
    if ((size_t)to % sizeof(Run) == 0) {
        *(global RunWords*)to = as_words(run);
    } else {
        vstore16(run, 0, to);
    }
#else
    ((global SixteenSamples*)to)->lanes = run;
#endif
}

// Stores the first `count` lanes, or all.
INLINE void store_run(Run run, global Sample* to, int count) {
    if (count >= RUN) {
        store_whole_run(run, to);
        return;
    }
    Sample samples[RUN];
    vstore16(run, 0, samples);
    UNROLLED_ON_GPU for (int i = 0; i < RUN; ++i) {
        if (i < count) to[i] = samples[i];
    }
}

// Reads and writes runs of samples. With WORDS they move in accesses of up to 16 bytes, where those are aligned.

// The values of SampleType.
#define BYTE_SAMPLES 0
#define SHORT_SAMPLES 1
#define HALF_SAMPLES 2
#define FLOAT_SAMPLES 3

#if IN_TYPE == BYTE_SAMPLES
typedef uchar InSample;
#elif IN_TYPE == FLOAT_SAMPLES
typedef uint InSample;
#else
typedef ushort InSample;
#endif

#if OUT_TYPE == BYTE_SAMPLES
typedef uchar OutSample;
#elif OUT_TYPE == FLOAT_SAMPLES
typedef uint OutSample;
#else
typedef ushort OutSample;
#endif

// 2^23: the floats from here on are the integers, in their low bits. Adding it is quicker than a conversion.
#define WHOLE_NUMBERS 8388608.0f

// The most that one call moves: a run of chroma for 4:1:1 takes four runs of RGBA.
#define MOST_SAMPLES (4 * RUN * MOST_CHANNELS)

#define ACCESS_BYTES(bytes) ((bytes) % 16 == 0 ? 16 : (bytes) & -(bytes))

// Whether `load_whole` or `store_whole` may move `bytes` at this address, and in the rows below.
INLINE bool moves_whole(global const void* first, ulong pitch, int bytes) {
    return !WORDS || (((uint)(size_t)first | (uint)pitch) & (ACCESS_BYTES(bytes) - 1)) == 0;
}

#ifdef RONDO_NVIDIA
// Four of the eight bytes, by the hexadecimal digits of `choice`.
INLINE uint pick_bytes(uint low, uint high, uint choice) {
    uint picked;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(choice));
    return picked;
}
#endif

// NVIDIA's GPUs multiply denormals at full speed, so there an integer's bits serve as a float, 2^-149 of its value. Its
// weight is scaled up, and then the weighted sum: powers of two, which change no result.
#if defined(RONDO_NVIDIA) && IN_TYPE <= SHORT_SAMPLES
#define READS_DENORMALS 1
#define WEIGHT_SCALE 0x1p120f
#define SUM_SCALE 0x1p29f
#else
#define READS_DENORMALS 0
#define WEIGHT_SCALE 1.0f
#define SUM_SCALE 1.0f
#endif

INLINE float sample_value(uint bits) {
#if IN_TYPE == FLOAT_SAMPLES
    return as_float(bits);
#elif IN_TYPE == HALF_SAMPLES
    const ushort narrow = (ushort)bits;
    return vload_half(0, (const half*)&narrow);
#elif READS_DENORMALS
    return as_float(bits & ~0u << IN_SHIFT);
#else
    return (float)(int)(bits & ~0u << IN_SHIFT);
#endif
}

INLINE float value_in_word(uint word, int index) {
#if IN_TYPE == FLOAT_SAMPLES
    return as_float(word);
#elif defined(RONDO_NVIDIA) && IN_TYPE == BYTE_SAMPLES
    return as_float(pick_bytes(word, 0, 0x4440 + index));
#else
    return sample_value((InSample)(word >> 8 * sizeof(InSample) * index));
#endif
}

INLINE void load_whole(float* values, global const InSample* first, int count) {
#if WORDS
    const int bytes = count * (int)sizeof(InSample);
    const int access = ACCESS_BYTES(bytes);
    uint words[MOST_SAMPLES * sizeof(InSample) / 4];
    UNROLLED for (int i = 0; i < bytes / access; ++i) {
        if (access == 16) vstore4(((global const uint4*)first)[i], i, words);
        if (access == 8) vstore2(((global const uint2*)first)[i], i, words);
        if (access == 4) words[i] = ((global const uint*)first)[i];
        if (access == 2) words[i] = ((global const ushort*)first)[i];
    }
    const int per_word = 4 / (int)sizeof(InSample);
    UNROLLED for (int i = 0; i < count; ++i) values[i] = value_in_word(words[i / per_word], i % per_word);
#else
    UNROLLED for (int i = 0; i < count; ++i) values[i] = sample_value(first[i]);
#endif
}

// The samples of `count` pixels from `first`. Past either end of the row, the pixel at that end stands in.
INLINE void load_clamped(float* values, global const InSample* row, int row_pixels, int first, int count, int step) {
    UNROLLED for (int i = 0; i < count; ++i) {
        global const InSample* const pixel = row + (uint)(min(max(first + i, 0), row_pixels - 1) * step);
        UNROLLED for (int s = 0; s < step; ++s) values[i * step + s] = sample_value(pixel[s]);
    }
}

// From 0 to 1, and 0 for NaN.
INLINE float8 saturated(float8 values) {
#ifdef RONDO_NVIDIA
    float lanes[RUN];
    vstore8(values, 0, lanes);
    UNROLLED for (int i = 0; i < RUN; ++i) asm("cvt.sat.f32.f32 %0, %1;" : "=f"(lanes[i]) : "f"(lanes[i]));
    return vload8(0, lanes);
#else
    const float8 positive = values > 0.0f ? values : (float8)(0.0f);
    return positive < 1.0f ? positive : (float8)(1.0f);
#endif
}

// Each sample in the low bits of a word, below bits of no meaning. An integer sample's largest value is given as 1.
INLINE uint8 encoded(float8 values) {
#if OUT_TYPE == FLOAT_SAMPLES
    return as_uint8(values);
#elif OUT_TYPE == HALF_SAMPLES
    ushort8 narrow;
    vstore_half8_rte(values, 0, (half*)&narrow);
    return convert_uint8(narrow);
#else
    return as_uint8(fma(saturated(values), (float8)((1 << OUT_BITS) - 1), (float8)(WHOLE_NUMBERS))) << OUT_SHIFT;
#endif
}

INLINE uint packed_word(const uint* codes) {
#if OUT_TYPE == FLOAT_SAMPLES
    return codes[0];
#elif defined(RONDO_NVIDIA) && OUT_TYPE == BYTE_SAMPLES
    return pick_bytes(pick_bytes(codes[0], codes[1], 0x40), pick_bytes(codes[2], codes[3], 0x40), 0x5410);
#elif OUT_TYPE == BYTE_SAMPLES
    return (codes[0] & 0xFF) | (codes[1] & 0xFF) << 8 | (codes[2] & 0xFF) << 16 | codes[3] << 24;
#else
    return (codes[0] & 0xFFFF) | codes[1] << 16;
#endif
}

// `count` is a multiple of RUN.
INLINE void store_whole(global OutSample* first, const uint* codes, int count) {
#if WORDS
    const int bytes = count * (int)sizeof(OutSample);
    const int access = ACCESS_BYTES(bytes);
    uint words[RUN * MOST_CHANNELS];
    UNROLLED for (int i = 0; i < bytes / 4; ++i) words[i] = packed_word(codes + i * (4 / (int)sizeof(OutSample)));
    UNROLLED for (int i = 0; i < bytes / access; ++i) {
        if (access == 16) ((global uint4*)first)[i] = vload4(i, words);
        if (access == 8) ((global uint2*)first)[i] = vload2(i, words);
    }
#else
    UNROLLED for (int i = 0; i < count; ++i) first[i] = (OutSample)codes[i];
#endif
}

// Writes the first `count` pixels of a run of `step` channels.
INLINE void store_run(Target target, int x, int y, int count, const float8* channels, int step) {
    uint codes[RUN * MOST_CHANNELS];
    UNROLLED for (int s = 0; s < step; ++s) {
        uint lanes[RUN];
        vstore8(encoded(channels[s]), 0, lanes);
        UNROLLED for (int i = 0; i < RUN; ++i) codes[i * step + s] = lanes[i];
    }
    global OutSample* const first = (global OutSample*)(target.bytes + (uint)y * target.pitch) + (uint)(x * step);
    if (count == RUN && moves_whole(first, 0, RUN * step * (int)sizeof(OutSample))) {
        store_whole(first, codes, RUN * step);
    } else {
        UNROLLED for (int i = 0; i < RUN * step; ++i) {
            if (i / step < count) first[i] = (OutSample)codes[i];
        }
    }
}

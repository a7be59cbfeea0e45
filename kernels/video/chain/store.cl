// Writes runs to the output's memory.

#if OUT_BYTES == 1
typedef uchar OutSample;
#elif OUT_BYTES == 2
typedef ushort OutSample;
#else
typedef uint OutSample;
#endif

// Each sample in the low bits of a word, below bits of no meaning. An integer sample's largest value is given as 1.
INLINE uint8 encoded(float8 values) {
#if OUT_FLOATS && OUT_BYTES == 4
    return as_uint8(values);
#elif OUT_FLOATS
    ushort8 narrow;
    vstore_half8_rte(values, 0, (half*)&narrow);
    return convert_uint8(narrow);
#else
    return as_uint8(mad8(saturated(values), (1 << OUT_BITS) - 1, WHOLE_NUMBERS)) << OUT_SHIFT;
#endif
}

// The samples of each pixel in the order of memory, from `codes[0]` to `codes[step - 1]`.
INLINE void interleave(const uint8* codes, int step, uint* samples) {
    UNROLLED for (int s = 0; s < step; ++s) {
        uint lanes[8];
        vstore8(codes[s], 0, lanes);
        UNROLLED for (int i = 0; i < 8; ++i) samples[i * step + s] = lanes[i];
    }
}

#define MOST_RUN_WORDS (8 * LONGEST_STEP)

INLINE void pack_words(const uint8* codes, int step, int length, uint* words) {
    uint samples[8 * LONGEST_STEP];
    interleave(codes, step, samples);
    UNROLLED for (int i = 0; i < (length * step * OUT_BYTES + 3) / 4; ++i) {
        const uint* const own = samples + i * (4 / OUT_BYTES);
#if OUT_BYTES == 4
        words[i] = own[0];
#elif OUT_BYTES == 2
        words[i] = (own[0] & 0xFFFF) | own[1] << 16;
#elif defined(RONDO_NVIDIA)
        words[i] = pick_bytes(pick_bytes(own[0], own[1], 0x40), pick_bytes(own[2], own[3], 0x40), 0x5410);
#else
        words[i] = (own[0] & 0xFF) | (own[1] & 0xFF) << 8 | (own[2] & 0xFF) << 16 | own[3] << 24;
#endif
    }
}

#define STORE_WORDS(space, first, words, bytes)                              \
    {                                                                        \
        const int access = ACCESS_BYTES(bytes, WIDEST_ACCESS);               \
        UNROLLED for (int i = 0; i < (bytes) / access; ++i) {                \
            if (access == 16) ((space uint4*)(first))[i] = vload4(i, words); \
            if (access == 8) ((space uint2*)(first))[i] = vload2(i, words);  \
            if (access == 4) ((space uint*)(first))[i] = words[i];           \
        }                                                                    \
    }

UNALIGNED(uchar8, EightBytes);

// Whether `store_whole` takes such a run.
#if MOVES_WORDS
#define HAS_WHOLE_STORE(step, length) ((length) * (step) * OUT_BYTES % 4 == 0)
#else
#define HAS_WHOLE_STORE(step, length) ((length) == 8 && (step) * OUT_BYTES <= 4)
#endif

INLINE void store_whole(global OutSample* first, const uint8* codes, int step, int length) {
#if MOVES_WORDS
    uint words[MOST_RUN_WORDS];
    pack_words(codes, step, length, words);
    STORE_WORDS(global, first, words, length * step * OUT_BYTES)
#else
    uint8 pixels = (uint8)(0);
    UNROLLED for (int s = 0; s < 4 / OUT_BYTES; ++s) {
        if (s < step) pixels |= (codes[s] & (OutSample)~0u) << 8 * OUT_BYTES * s;
    }
    const int bytes = step * OUT_BYTES;
    if (bytes == 1) ((global EightBytes*)first)->lanes = convert_uchar8(pixels);
    if (bytes == 2) ((global EightShorts*)first)->lanes = convert_ushort8(pixels);
    if (bytes == 4) ((global EightWords*)first)->lanes = pixels;
    if (bytes == 3) {
        const uchar16 low = as_uchar16(pixels.lo);
        const uchar16 high = as_uchar16(pixels.hi);
        ((global SixteenBytes*)first)->lanes = (uchar16)(low.s01245689, low.sacde, high.s0124);
        ((global EightBytes*)first)[2].lanes = high.s5689acde;
    }
#endif
}

// Writes the first `count` of `length` pixels, which have `step` samples each.
INLINE void store_pixels(global OutSample* first, const uint8* codes, int step, int length, int count) {
    if (HAS_WHOLE_STORE(step, length) && count == length &&
        is_aligned(first, 0, ACCESS_BYTES(length * step * OUT_BYTES, WIDEST_ACCESS))) {
        store_whole(first, codes, step, length);
        return;
    }
    uint samples[8 * LONGEST_STEP];
    interleave(codes, step, samples);
    UNROLLED_ON_GPU for (int i = 0; i < length * step; ++i) {
        if (i / step < count) first[i] = (OutSample)samples[i];
    }
}

INLINE global OutSample* target_pixel(JOB_SPACE const Job* job, const Frames* frames, int c, int column, int row) {
    const int plane = OUT_PLANE(c);
    const uint own_row = row * job->target_row_step + job->first_target_row;
    return (global OutSample*)(frames->targets[plane] + own_row * frames->target_pitches[plane]) +
           (uint)(column * OUT_STEP(c));
}

// Luma and chroma share a plane, so each grid writes its own samples one by one.
#define SHARES_PLANE (OUT_SHIFT_X > 0 && OUT_PLANE(1) == 0)
// Component n is the first of plane n, unless the planes before have them all.
#define WRITES_PLANE(grid, plane) ((plane) < OUT_COMPONENTS && OUT_PLANE(plane) == (plane) && GRID_OF(plane) == (grid))

// The samples of a plane's pixels. One that is no component has all its bits set.
INLINE void encode_plane(const Run* run, int plane, uint8* codes) {
    UNROLLED for (int s = 0; s < LONGEST_STEP; ++s) codes[s] = (uint8)(~0u);
    UNROLLED for (int c = 0; c < OUT_COMPONENTS; ++c) {
        if (OUT_PLANE(c) == plane) codes[OUT_OFFSET(c)] = encoded(run->x[c]);
    }
}

INLINE void store_shared_plane(JOB_SPACE const Job* job, const Frames* frames, const Run* run, int length) {
    UNROLLED for (int c = 0; c < OUT_COMPONENTS; ++c) {
        if (GRID_OF(c) != run->grid) continue;
        global OutSample* const first = target_pixel(job, frames, c, run->column, run->row) + OUT_OFFSET(c);
        uint codes[8];
        vstore8(encoded(run->x[c]), 0, codes);
        UNROLLED for (int i = 0; i < 8; ++i) {
            if (i >= length || i >= run->count) continue;
            first[i * OUT_STEP(c)] = (OutSample)codes[i];
            // The last pair of an odd width repeats its first luma.
            const int next = run->column + i + 1;
            if (c == 0 && next % 2 == 1 && next == (TRANSPOSES ? job->grids[0].height : job->grids[0].width)) {
                first[(i + 1) * OUT_STEP(c)] = (OutSample)codes[i];
            }
        }
    }
}

INLINE void store_plane(JOB_SPACE const Job* job, const Frames* frames, const Run* run, int plane, int length) {
    uint8 codes[LONGEST_STEP];
    encode_plane(run, plane, codes);
    store_pixels(target_pixel(job, frames, plane, run->column, run->row), codes, OUT_STEP(plane), length, run->count);
}

// `grid` and `length` are the run's, as constants.
INLINE void store_run(JOB_SPACE const Job* job, const Frames* frames, const Run* run, int grid, int length) {
#if SHARES_PLANE
    store_shared_plane(job, frames, run, length);
#else
#define STORE_PLANE(plane) \
    if (WRITES_PLANE(grid, plane)) store_plane(job, frames, run, plane, length);
    EACH_CHANNEL(STORE_PLANE)
#endif
}

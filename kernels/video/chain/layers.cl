// Reads a layer's components as floats, for a filter to sum; and makes components of its sums.

// NVIDIA's GPUs multiply denormals at full speed, so there an integer's bits serve as a float, 2^-149 of its value. Its
// weight is scaled up, and then the weighted sum: powers of two, which change no result.
#if defined(RONDO_NVIDIA) && !IN_FLOATS && !IS_MOSAIC && WEIGHED_LAYERS == 0
#define READS_DENORMALS 1
#define WEIGHT_SCALE 0x1p120f
#define SUM_SCALE 0x1p29f
#else
#define READS_DENORMALS 0
#define WEIGHT_SCALE 1.0f
#define SUM_SCALE 1.0f
#endif

// Where a work-item makes many runs, the first affine map scales its coefficients once instead.
#define FIRST_AFFINE_SCALE (METHOD == RUNS_METHOD ? SUM_SCALE : 1.0f)

// The `access` of pixels that are read one by one. Any other is the widest, and the pixels are neighbours.
#define SCATTERED 0

INLINE float16 sample_values(uint16 bits) {
#if IN_FLOATS && SAMPLE_BYTES == 4
    return as_float16(bits);
#elif IN_FLOATS
    const ushort16 narrow = convert_ushort16(bits);
    return vload_half16(0, (const half*)&narrow);
#elif READS_DENORMALS
    return as_float16(bits & ~0u << IN_SHIFT);
#else
    return convert_float16(as_int16(bits & ~0u << IN_SHIFT));
#endif
}

INLINE global const Sample* source_pixel(const Frames* frames, int c, int column, int row) {
    const int plane = IN_PLANE(c);
    return (global const Sample*)(frames->sources[plane] + (uint)row * frames->source_pitches[plane]) +
           (uint)(column * IN_STEP(c));
}

INLINE float16 load_component(const Frames* frames, int c, int16 columns, int16 rows, int count, int access) {
    if (access != SCATTERED) {
        return sample_values(
            load_whole(source_pixel(frames, c, columns.s0, rows.s0), IN_OFFSET(c), IN_STEP(c), count, access));
    }
    return sample_values(load_scattered(frames->sources[IN_PLANE(c)], frames->source_pitches[IN_PLANE(c)], IN_OFFSET(c),
                                        IN_STEP(c), columns, rows, count));
}

#if IS_MOSAIC
#include "mosaic.cl"
#endif

#define TAKES_MEAN_ALPHA(grid, layer) ((layer) % 2 == 1 && IS_WEIGHED(grid, layer))

// The alpha of the pixels that chroma samples cover, in their own field.
INLINE float16 mean_alpha(JOB_SPACE const Job* job, const Frames* frames, int16 columns, int16 rows, int count) {
    const int step = job->source_row_step;
    const int16 upper = min((rows << IN_SHIFT_Y) - (rows & (step - 1)) * IN_SHIFT_Y, (int16)(job->source_height - 1));
    const int16 lower = upper + step * IN_SHIFT_Y < job->source_height ? upper + step * IN_SHIFT_Y : upper;
    const int16 left = columns << IN_SHIFT_X;
    const int16 right = min(left + 1, (int16)(job->source_width - 1));
#define ALPHA_AT(x, y) load_component(frames, ALPHA, x, y, count, SCATTERED)
    return (ALPHA_AT(left, upper) + ALPHA_AT(right, upper) + (ALPHA_AT(left, lower) + ALPHA_AT(right, lower))) * 0.25f;
}

// Whether `count` pixels from `column`, which exist, may be read with accesses up to `widest` in every row.
INLINE bool loads_whole(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int column, int count,
                        int widest) {
#if IS_MOSAIC
    return !MOVES_WORDS && column >= MOSAIC_REACH && column + count + MOSAIC_REACH <= job->source_width;
#else
    bool is_whole = !TAKES_MEAN_ALPHA(grid, layer);
#define CHECK_ALIGNMENT(c)                                                                              \
    if (HAS_COMPONENT(grid, layer, c)) {                                                                \
        is_whole &= is_aligned(source_pixel(frames, c, column, 0), frames->source_pitches[IN_PLANE(c)], \
                               ACCESS_BYTES(count * IN_STEP(c) * SAMPLE_BYTES, widest));                \
    }
    EACH_CHANNEL(CHECK_ALIGNMENT)
    return is_whole;
#endif
}

// Sets the first `count` lanes of the layer's channels. A weighed layer's alpha is never quite 0, so where all of a
// filter's pixels are transparent they count alike.
INLINE void load_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int16 columns, int16 rows,
                       int count, int access, float16* channels) {
#if IS_MOSAIC
    demosaic(job, frames, columns, rows, count, access, channels);
#else
#define LOAD_CHANNEL(c)                                                              \
    if (c < IN_COMPONENTS && HAS_COMPONENT(grid, layer, c)) {                        \
        channels[c] = c == ALPHA && TAKES_MEAN_ALPHA(grid, layer)                    \
                          ? mean_alpha(job, frames, columns, rows, count)            \
                          : load_component(frames, c, columns, rows, count, access); \
    }
    EACH_CHANNEL(LOAD_CHANNEL)
    if (IS_WEIGHED(grid, layer)) {
        channels[ALPHA] = channels[ALPHA] > job->least_alpha ? channels[ALPHA] : (float16)(job->least_alpha);
        UNROLLED for (int c = 0; c < ALPHA; ++c) {
            if (HAS_COMPONENT(grid, layer, c)) channels[c] *= channels[ALPHA];
        }
    }
#endif
}

// Adds `weight` times a layer's channels to `sums`, or with `is_first` starts them so.
INLINE void add_values(int grid, int layer, float16 weight, const float16* values, bool is_first, float16* sums) {
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (HAS_COMPONENT(grid, layer, c)) sums[c] = is_first ? weight * values[c] : fma(weight, values[c], sums[c]);
    }
}

INLINE void add_layer(JOB_SPACE const Job* job, const Frames* frames, int grid, int layer, int16 columns, int16 rows,
                      int count, int access, float16 weight, bool is_first, float16* sums) {
    float16 values[MOST_CHANNELS];
    load_layer(job, frames, grid, layer, columns, rows, count, access, values);
    add_values(grid, layer, weight, values, is_first, sums);
}

#define NO_SUMS {(float16)(0.0f), (float16)(0.0f), (float16)(0.0f), (float16)(0.0f)}

// The same value, which the compiler cannot know in advance. Otherwise it prepares a rare path ahead of the loop around
// it, and holds registers for it.
INLINE int kept_in_place(int value) {
#ifdef RONDO_NVIDIA
    asm volatile("" : "+r"(value));
#endif
    return value;
}

#ifdef RONDO_NVIDIA
INLINE void fetch_ahead(global const Sample* sample) {
    asm volatile("prefetch.global.L1 [%0];" : : "l"(sample));
}
#endif

// The source's row for a sample down, which is within its edges.
#define SOURCE_ROW(job, filter, sample) ((sample) * (job)->source_row_step + (filter)->first_row)

// Puts a layer's filtered channels in their places in a run.
INLINE void take_layer(Run* run, int grid, int layer, const float8* channels) {
    float8 per_alpha = (float8)(1.0f);
    if (IS_WEIGHED(grid, layer)) {
        // A filter with negative lobes can give any alpha.
        per_alpha = reciprocal(fabs(channels[ALPHA]) > 0x1p-60f ? channels[ALPHA] : (float8)(0x1p-60f));
    }
    UNROLLED for (int c = 0; c < MOST_CHANNELS; ++c) {
        if (!HAS_COMPONENT(grid, layer, c) || (c == ALPHA && layer % 2 == 1)) continue;
        const float8 value = IS_WEIGHED(grid, layer) && c != ALPHA ? channels[c] * per_alpha : channels[c];
        if (layer < 2) run->x[c] = value;
        if (layer >= 2) run->second[c] = value;
    }
}

// What one kernel of a Chain is told: macros for its structure, from the emitter, and a Job for one picture's sizes,
// places and colour. src/video/chain/job.hpp has the same structs.
//
// The output has one grid of samples, or two with subsampled chroma. A layer is the source's components that lie on one
// grid: 0 has all but subsampled chroma, and 1 has that. Layers 2 and 3 are the same of the second source. Until a run
// is stored, "across" and "down" are the source's axes.

#define MOST_CHANNELS 4
#define ALPHA 3

// The values of Shape and of Edges.
#define NEAREST_SHAPE 0
#define TRIANGLE_SHAPE 1
#define CATMULL_ROM_SHAPE 2
#define SHARP_CUBIC_SHAPE 3
#define LANCZOS_SHAPE 4
#define BOX_SHAPE 5
#define MIRRORED_EDGES 0
#define REPEATED_EDGES 1
#define IGNORED_EDGES 2

#define FRACTION_BITS 40

// How a grid's samples along one axis are made from a layer's.
typedef struct {
    // Where the filter starts for sample 0, modulo 2^64, and how far it moves for each; in source samples, with
    // FRACTION_BITS.
    ulong origin;
    long step;
    float reach;  // From the filter's middle to its end, in source samples.
    float unit;   // What takes a distance into the shape's own measure; for a box, its width.
    int taps;
    // The source samples that may be read.
    int lowest;
    int highest;
    // The grid's samples that are not filled in later.
    int first_shown;
    int last_shown;
    // The taps that are summed at a time; and that are held at a time, across, unless `fit` holds all that are left.
    short block;
    short chunk;
    short fit;
    char shape;
    char edges;
    // A blur comes before the filter, which then sees its results from `blurred_lowest` to `blurred_highest`.
    int blur_reach;
    float blur_exponent;  // Of 2, for a distance of one sample.
    int blurred_lowest;
    int blurred_highest;
} Axis;

#if METHOD == SAMPLE_METHOD

// Where a layer's samples lie along one of the source's axes.
typedef struct {
    float first;      // From the source's edge, in pixels.
    float per_pitch;  // Samples for each pixel.
    int last;
} LayerAxis;

typedef struct {
    LayerAxis axes[2];
    int first_row;
    int unused;
} Filter;

// One axis of the picture that is sampled to. Places are from its edge, in its pixels.
typedef struct {
    // For each grid: from one sample to the next, the first one's site, and the middle of the pixels that it covers.
    float steps[2];
    float sites[2];
    float middles[2];
    float size;
    float per_size;
    // See RegionFit.
    float centring;
    float offset;
    float shown_length;  // Of a region's pixel.
} ResultAxis;

typedef struct {
    ResultAxis axes[2];
    // Along the source's axes: the picture that is sampled, unless a region is; and -1 where it is mirrored.
    float start[2];
    float length[2];
    float direction[2];
    float matrix[10];  // Nine, from the result to that picture.
} Sampler;

#else

// From one layer to one grid.
typedef struct {
    Axis across;
    Axis down;
    int row_samples;  // Of each component, in a whole row of the source.
    int first_row;    // Of the field that is read.
#if METHOD == RUNS_METHOD || METHOD == BLUR_METHOD
    // Those methods have weights that repeat. See their files.
    int first_sample;
    float weights[15];
#endif
} Filter;

#endif

typedef struct {
    int width;
    int height;
    int tile_width;
    int tile_height;
    int tile_rows;
    int part_shift;  // A sum down is made in 2^part_shift parts.
} Grid;

typedef struct {
    Grid grids[2];
    int source_width;
    int source_height;
    // 2 for a field, which has every other row.
    int source_row_step;
    int target_row_step;
    int first_target_row;
    float least_alpha;
    Filter filters[FILTER_COUNT];
#if METHOD == SAMPLE_METHOD
    Sampler sampler;
#endif
    float numbers[NUMBER_COUNT];
} Job;

// A group that filters reads its Job again and again, so it copies a small one out of a batch's buffer.
#define COPIES_JOB (BATCH && METHOD == FILTER_METHOD && LANES > 1 && NUMBER_COUNT <= 128)

#if COPIES_JOB
#define JOB_SPACE local
#elif BATCH
#define JOB_SPACE global
#else
#define JOB_SPACE private
#endif

// The numbers of one step on pixels.
#define NUMBERS JOB_SPACE const float*

// A group's work-items lie in LINES lines of LANES.
#define GROUP_SIZE (LANES * LINES)

// PoCL compiles a kernel's body three times, once for each of its entry points, but a function that is kept APART only
// once. Such a function may call no work-item function, or PoCL inlines it. Nor may it be static: the compiler would
// put the kernel's local array in place of a parameter, and PoCL 3.1 crashes on such an array outside its kernel.
#define APART __attribute__((noinline))
// A pointer parameter to an object that exists and that nothing else changes, so that its reads may leave the loops.
#define ONE(name) name[restrict static 1]

#if defined(RONDO_CPU) && GROUP_SIZE == 1
#define IS_ALONE_ON_CPU 1
#else
#define IS_ALONE_ON_CPU 0
#endif
// The filter method sets only its sums apart, since its steps on pixels would run slower.
#define MAKES_TILE_APART (IS_ALONE_ON_CPU && METHOD != FILTER_METHOD)

#if MAKES_TILE_APART
#define ITEM 0
#define TILE_COLUMN(frames) ((frames)->tile_column)
#define TILE_ROW(frames) ((frames)->tile_row)
#else
#define ITEM ((int)get_local_id(0))
#define TILE_COLUMN(frames) ((int)get_group_id(0))
#define TILE_ROW(frames) ((int)get_group_id(1))
#endif
#define LANE ((int)((uint)ITEM % LANES))
#define LINE ((int)((uint)ITEM / LANES))

typedef struct {
    global const uchar* sources[MOST_CHANNELS];
    ulong source_pitches[MOST_CHANNELS];
    global uchar* targets[MOST_CHANNELS];
    ulong target_pitches[MOST_CHANNELS];
    Region region;
    uint picture;  // The index of the region, or else of the frame.
#if MAKES_TILE_APART
    int tile_column;
    int tile_row;
#endif
    // For the steps.
    global const float* tables[TABLE_COUNT + 1];
    Context context;
} Frames;

#define IN_PLANE(c) DIGIT(IN_PLANES, c)
#define IN_OFFSET(c) DIGIT(IN_OFFSETS, c)
#define IN_STEP(c) DIGIT(IN_STEPS, c)
#define OUT_PLANE(c) DIGIT(OUT_PLANES, c)
#define OUT_OFFSET(c) DIGIT(OUT_OFFSETS, c)
#define OUT_STEP(c) DIGIT(OUT_STEPS, c)

#define IS_CHROMA(c) ((c) == 1 || (c) == 2)
#define GRID_OF(c) (OUT_SHIFT_X > 0 && IS_CHROMA(c) ? 1 : 0)

// A bit for each component that a grid takes from a layer. In a weighed layer, the others are weighed by alpha.
#define COMPONENTS(grid, layer) ((int)DIGIT(LAYER_COMPONENTS, 4 * (grid) + (layer)))
#define HAS_COMPONENT(grid, layer, c) ((COMPONENTS(grid, layer) >> (c) & 1) != 0)
#define IS_AMONG(layers, grid, layer) (((layers) >> (4 * (grid) + (layer)) & 1) != 0)
#define IS_USED(grid, layer) IS_AMONG(USED_LAYERS, grid, layer)
#define IS_WEIGHED(grid, layer) IS_AMONG(WEIGHED_LAYERS, grid, layer)
#define TAKES_ONE_ACROSS(grid, layer) IS_AMONG(ONE_TAP_ACROSS, grid, layer)
#define TAKES_ONE_DOWN(grid, layer) IS_AMONG(ONE_TAP_DOWN, grid, layer)

// Of sixteen bits. Unlike `popcount`, every compiler makes a constant of it.
INLINE int bit_count(int bits) {
    const int pairs = (bits & 0x5555) + (bits >> 1 & 0x5555);
    return ((pairs & 0x3333) + (pairs >> 2 & 0x3333)) * 0x1111 >> 12 & 15;
}

#define BITS_BELOW(bits, index) bit_count((int)((bits) & ((1 << (index)) - 1)))
#define CHANNEL_COUNT(grid, layer) bit_count(COMPONENTS(grid, layer))
#define FIRST_COMPONENT(grid, layer) bit_count((COMPONENTS(grid, layer) - 1) & ~COMPONENTS(grid, layer) & 15)
#define FILTER_OF(job, grid, layer) (&(job)->filters[BITS_BELOW(USED_LAYERS, 4 * (grid) + (layer))])

// In place of a loop, within which other loops would not unroll: their counts would not yet be constants. The emitter
// has an EACH_LAYER like it.
#define EACH_CHANNEL(M) M(0) M(1) M(2) M(3)

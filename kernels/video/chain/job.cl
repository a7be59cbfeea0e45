// What one kernel of a Chain is told: constants for its structure, and a Job for a frame's size and colour.
// src/video/chain/job.hpp has the same structs.
//
// A channel is a component in the order of memory, so the last plane holds all that have no plane of their own. The
// output has one grid of samples, or two with subsampled chroma. Until a run is stored, x and y are the source's axes.

// Arguments that choose a plane or a grid are constants, and private arrays are registers, once these have done their
// work.
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")

// The neighbouring samples that a work-item takes at a time.
#define RUN 8
#define MOST_CHANNELS 4

// How an axis of `count` samples is resampled. The tables have `int[count]` at `first_taps`, and
// `float4[ceil(taps / 4)][count]` at `weights`.
typedef struct {
    int first_taps;
    int weights;
    int taps;
} Axis;

// From the source's luma or chroma to one grid.
typedef struct {
    Axis across;
    Axis down;
    int row_pixels;
    // For runs.cl, which has no table across. blur.cl has half its bell here: across in one Filter, down in the other.
    int first_pixel;
    int kept_pixels;
    float repeating_weights[12];
} Filter;

typedef struct {
    int width;
    int height;
    int tile_width;
    int tile_rows;
    // The part that is not a letterbox's bars.
    int left;
    int top;
    int right;
    int bottom;
    Filter filters[2];
} Grid;

typedef struct {
    float rows[MOST_CHANNELS][MOST_CHANNELS + 1];
} Affine;

typedef struct {
    Grid grids[2];
    Affine colour;
    float fill[MOST_CHANNELS];
    float lowest[MOST_CHANNELS];
    float highest[MOST_CHANNELS];
} Job;

// One for each operator follows the Job at the start of the tables.
typedef struct {
    float position[2][2][3];  // For each grid, an affine map of a sample's column and row.
    float frame_size[2];
    Affine colour;
} MapStep;

#if BATCH
#define JOB_SPACE global
#else
#define JOB_SPACE private
#endif

typedef struct {
    global const uchar* bytes;
    ulong pitch;
} Source;

typedef struct {
    global uchar* bytes;
    ulong pitch;
} Target;

typedef struct {
    global const int* tables;
    Source sources[3];
    Target targets[3];
} Frames;

// The samples of one pixel in a plane.
#define IN_STEP(plane) ((plane) == IN_PLANES - 1 ? IN_CHANNELS - (plane) : 1)
#define OUT_STEP(plane) ((plane) == OUT_PLANES - 1 ? OUT_CHANNELS - (plane) : 1)
#define FILTER_OF(plane) ((plane) > 0 && IN_SHIFT_X > 0 ? 1 : 0)
#define GRID_OF(plane) ((plane) > 0 && OUT_SHIFT_X > 0 ? 1 : 0)

// The source's channels that a grid needs, a bit each.
#define NEEDS(grid) ((grid) == 0 ? FIRST_GRID_NEEDS : SECOND_GRID_NEEDS)
#define NEEDS_CHANNEL(grid, channel) ((NEEDS(grid) >> (channel) & 1) != 0)
#define NEEDS_PLANE(grid, plane) ((plane) < IN_PLANES && (NEEDS(grid) >> (plane) & ((1 << IN_STEP(plane)) - 1)) != 0)

// A group's work-items lie in LINES lines of LANES, and a line takes a row of a tile at a time.
#define GROUP_SIZE (LANES * LINES)
#define LANE ((int)((uint)get_local_id(0) % LANES))
#define LINE ((int)((uint)get_local_id(0) / LANES))

// In place of a loop, within which other loops would not unroll: their counts would not yet be constants.
#define EACH_PLANE(M) M(0) M(1) M(2)

INLINE int first_tap_of(const Frames* frames, JOB_SPACE const Axis* axis, int sample) {
    return frames->tables[axis->first_taps + sample];
}

INLINE global const float4* weights_of(const Frames* frames, JOB_SPACE const Axis* axis, int sample) {
    return (global const float4*)frames->tables + (axis->weights + sample);
}

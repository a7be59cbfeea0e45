// One kernel of a Chain. A group makes a tile of a grid; the second grid's rows of tiles follow the first's, and the
// third dimension counts the pictures of a batch, or its regions.

// The values of Method. Each has a file that makes a tile, and says how many LOCAL_FLOATS it needs.
#define RUNS_METHOD 0
#define BLUR_METHOD 1
#define GATHER_METHOD 2
#define FILTER_METHOD 3
#define SAMPLE_METHOD 4

// A lone work-item shares nothing, so private memory serves it where the device has too little local memory.
#if LACKS_LOCAL_MEMORY && LANES == 1
#define local private
#endif

#include "video/boxes.cl"
#include "video/pixels.cl"

#include "video/arithmetic.cl"
#include "job.cl"

#include "axis.cl"
#include "steps.cl"
#include "store.cl"

#include "layers.cl"

// The emitter's own file: it includes those of the pass's stages.
#include "stage_files.cl"

INLINE void compute(JOB_SPACE const Job* job, const Frames* frames, Run* run) {
    NUMBERS const numbers = job->numbers;
#define ON_THE_RUN(call) call;
    EACH_STEP(ON_THE_RUN)
}

#if METHOD == RUNS_METHOD && GROUP_SIZE > 1
#include "runs_lanes.cl"
#elif METHOD == RUNS_METHOD
#include "runs_serial.cl"
#elif METHOD == BLUR_METHOD
#include "blur.cl"
#elif METHOD == GATHER_METHOD && GROUP_SIZE > 1
#include "gather.cl"
#elif METHOD == GATHER_METHOD
#include "gather_serial.cl"
#elif METHOD == SAMPLE_METHOD
#include "sample.cl"
#elif GROUP_SIZE > 1
#include "filter_lanes.cl"
#else
#include "filter_serial.cl"
#endif

#if METHOD == RUNS_METHOD

// A tile has both grids. Chroma comes first: it has the more to compute while the source arrives.
INLINE void make_own_tile(JOB_SPACE const Job* job, const Frames* frames, local float* memory) {
    const int left = TILE_COLUMN(frames) * TILE_WIDTH;
    const int top = TILE_ROW(frames) * TILE_HEIGHT;
    if (BATCH && (left >= job->grids[0].width || top >= job->grids[0].height)) return;
    if (OUT_SHIFT_X > 0) make_grid(job, frames, 1, left >> OUT_SHIFT_X, top >> OUT_SHIFT_Y, memory);
    make_grid(job, frames, 0, left, top, memory);
}

#else

INLINE void make_tile_of(JOB_SPACE const Job* job, const Frames* frames, int grid, int tile_row, local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int left = TILE_COLUMN(frames) * (TILE_WIDTH > 0 ? TILE_WIDTH : own->tile_width);
    const int top = tile_row * (TILE_HEIGHT > 0 ? TILE_HEIGHT : own->tile_height);
    // The work-items of these two see for themselves.
    if (METHOD == GATHER_METHOD || METHOD == SAMPLE_METHOD || (left < own->width && top < own->height))
        make_tile(job, frames, grid, left, top, memory);
}

INLINE void make_own_tile(JOB_SPACE const Job* job, const Frames* frames, local float* memory) {
    const int tile_row = TILE_ROW(frames);
    if (OUT_SHIFT_X == 0 || tile_row < job->grids[0].tile_rows) {
        make_tile_of(job, frames, 0, tile_row, memory);
    } else {
        make_tile_of(job, frames, 1, tile_row - job->grids[0].tile_rows, memory);
    }
}

#endif

#if MAKES_TILE_APART
APART void make_tile_apart(JOB_SPACE const Job ONE(job), const Frames ONE(frames), local float* restrict memory) {
    make_own_tile(job, frames, memory);
}

INLINE void run_tile(JOB_SPACE const Job* job, Frames* frames, local float* memory) {
    frames->tile_column = (int)get_group_id(0);
    frames->tile_row = (int)get_group_id(1);
    make_tile_apart(job, frames, memory);
}
#else
#define run_tile make_own_tile
#endif

#define KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void run_chain
#define TABLE_PARAMETER(index) , global const float* restrict table_##index
#define TAKE_TABLE(index) frames.tables[index] = table_##index;
#define START_KERNEL                           \
    local float8 memory[LOCAL_FLOATS / 8 + 1]; \
    Frames frames;                             \
    const Context context = OP_CONTEXT;        \
    frames.context = context;                  \
    EACH_TABLE(TAKE_TABLE)

#if BATCH

// OpenCL keeps no pointers in memory, so each allocation of a batch is a parameter, and a Place names one of them.
typedef struct {
    long offset;
    ulong pitch;
    ulong stride;  // From one region's picture to the next.
    long slot;
} Place;

typedef struct {
    long frame;  // Negative for one of another launch.
    Place places[SOURCE_COUNT + TARGET_COUNT];
    Job job;
} Entry;

#define SLOT_PARAMETER(index) , global uchar* slot_##index
#define SLOT_CASE(index)     \
    case index:              \
        base = slot_##index; \
        break;

#if REGIONS
// The entries are those of `scope.y` frames from `scope.x`, out of `scope.z`. The regions are the call's from
// `scope.w`.
#define REGION_PARAMETERS , global const Region *restrict regions, global const ulong *restrict count, uint4 scope
#else
#define REGION_PARAMETERS
#endif

KERNEL(global const Entry* restrict entries REGION_PARAMETERS EACH_SLOT(SLOT_PARAMETER) EACH_TABLE(TABLE_PARAMETER)
           OP_PARAMETERS) {
    START_KERNEL
    const uint index = (uint)get_group_id(2);
#if REGIONS
    frames.region = regions[index];
    frames.picture = scope.w + index;
    // The first frame's job fills the slot of a region that names none.
    if (frames.region.frame >= scope.z) {
        frames.region.frame = 0;
        frames.region.width = 0.0f;
    }
#ifdef RONDO_CPU
    // llvmpipe would read through a null pointer even in a branch that is not taken.
    const ulong limit = *(count ? count : (global const ulong*)entries);
    if (frames.region.frame - scope.x >= scope.y || (count && frames.picture >= limit)) return;
#else
    if (frames.region.frame - scope.x >= scope.y || (count && frames.picture >= *count)) return;
#endif
    global const Entry* const entry = entries + (frames.region.frame - scope.x);
    if (entry->frame < 0) return;
#else
    global const Entry* const entry = entries + index;
    frames.picture = (uint)entry->frame;
#endif
#if COPIES_JOB
    local ulong copy[sizeof(Job) / 8];
    ROLLED for (int i = ITEM; i < sizeof(Job) / 8; i += GROUP_SIZE) copy[i] = ((global const ulong*)&entry->job)[i];
#endif
    global uchar* base = slot_0;
    UNROLLED for (int i = 0; i < SOURCE_COUNT + TARGET_COUNT; ++i) {
        const Place place = entry->places[i];
        // A frame's planes mostly share their allocation.
        if (i == 0 || place.slot != entry->places[max(i - 1, 0)].slot) {
            switch ((int)place.slot) { EACH_SLOT(SLOT_CASE) }
        }
        global uchar* const first = base + place.offset + (REGIONS ? index * place.stride : 0);
        if (i < SOURCE_COUNT) {
            frames.sources[i] = first;
            frames.source_pitches[i] = place.pitch;
        } else {
            frames.targets[i - SOURCE_COUNT] = first;
            frames.target_pitches[i - SOURCE_COUNT] = place.pitch;
        }
    }
#if COPIES_JOB
    barrier(CLK_LOCAL_MEM_FENCE);
    run_tile((local const Job*)copy, &frames, (local float*)memory);
#else
    run_tile(&entry->job, &frames, (local float*)memory);
#endif
}

#else

#define SOURCE_PARAMETER(plane) , global const uchar* restrict source_##plane
#define TARGET_PARAMETER(plane) , global uchar* target_##plane
#if SHARES_POINTERS
// A null plane lies at a distance from the first.
#define DISTANCES(side) , long4 side##_distances
#define PLANE_OF(side, plane) (plane == 0 || side##_##plane ? side##_##plane : side##_0 + side##_distances.s##plane)
#else
#define DISTANCES(side)
#define PLANE_OF(side, plane) side##_##plane
#endif
#define TAKE_PLANE(side, plane)                    \
    frames.side##s[plane] = PLANE_OF(side, plane); \
    frames.side##_pitches[plane] = side##_pitches.s##plane;
#define TAKE_SOURCE(plane) TAKE_PLANE(source, plane)
#define TAKE_TARGET(plane) TAKE_PLANE(target, plane)

KERNEL(Job job, ulong4 source_pitches, ulong4 target_pitches EACH_SOURCE(SOURCE_PARAMETER) DISTANCES(source)
           EACH_TARGET(TARGET_PARAMETER) DISTANCES(target) EACH_TABLE(TABLE_PARAMETER) OP_PARAMETERS) {
    START_KERNEL
    frames.picture = 0;
    EACH_SOURCE(TAKE_SOURCE)
    EACH_TARGET(TAKE_TARGET)
    run_tile(&job, &frames, (local float*)memory);
}

#endif

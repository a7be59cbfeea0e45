// One kernel of a Chain. A group makes a tile; the second grid's rows of tiles follow the first's, and the third
// dimension counts the frames of a batch.

#include "job.cl"
#include "samples.cl"

#include "finish.cl"

// The values of Method. Each file has a `make_tile`.
#define RUNS_METHOD 0
#define BLUR_METHOD 1
#define GATHER_METHOD 2
#define FILTER_METHOD 3

#if METHOD == RUNS_METHOD
#include "runs.cl"
#elif METHOD == BLUR_METHOD
#include "blur.cl"
#else
#include "tile.cl"
#endif

INLINE void make_tile_of(JOB_SPACE const Job* job, const Frames* frames, int grid, int tile_row, local float* memory,
                         Context context) {
    JOB_SPACE const Grid* const shape = &job->grids[grid];
    const int left = (int)get_group_id(0) * shape->tile_width;
    if (left >= shape->width || tile_row >= shape->tile_rows) return;
    make_tile(job, frames, grid, left, tile_row * TILE_ROWS, memory, context);
}

INLINE void make_own_tile(JOB_SPACE const Job* job, const Frames* frames, local float* memory, Context context) {
    const int tile_row = (int)get_group_id(1);
    if (OUT_SHIFT_X == 0 || tile_row < job->grids[0].tile_rows) {
        make_tile_of(job, frames, 0, tile_row, memory, context);
    } else {
        make_tile_of(job, frames, 1, tile_row - job->grids[0].tile_rows, memory, context);
    }
}

#define LOCAL_RUNS (METHOD >= GATHER_METHOD ? (SPAN + FILTERED_COLUMNS) * TILE_ROWS / RUN : 1)

#if BATCH

// OpenCL keeps no pointers in memory, so each allocation of a batch is a parameter, and a Place names one of them.
typedef struct {
    long offset;
    ulong pitch;
    long slot;
} Place;

typedef struct {
    Place tables;
    Place sources[3];
    Place targets[3];
} Entry;

#define SLOT_PARAMETER(index) , global uchar* slot_##index
#define SLOT_CASE(index)     \
    case index:              \
        base = slot_##index; \
        break;

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void run_chain(
    global const Entry* entries EACH_SLOT(SLOT_PARAMETER) OP_PARAMETERS) {
    local float8 memory[LOCAL_RUNS];
    const Context context = OP_CONTEXT;
    global const Entry* const entry = entries + get_group_id(2);

    Frames frames;
    UNROLLED for (int i = 0; i < 1 + IN_PLANES + OUT_PLANES; ++i) {
        const Place place = i == 0           ? entry->tables
                            : i <= IN_PLANES ? entry->sources[i - 1]
                                             : entry->targets[i - 1 - IN_PLANES];
        global uchar* base = slot_0;
        switch ((int)place.slot) { EACH_SLOT(SLOT_CASE) }
        if (i == 0) {
            frames.tables = (global const int*)(base + place.offset);
        } else if (i <= IN_PLANES) {
            frames.sources[i - 1].bytes = base + place.offset;
            frames.sources[i - 1].pitch = place.pitch;
        } else {
            frames.targets[i - 1 - IN_PLANES].bytes = base + place.offset;
            frames.targets[i - 1 - IN_PLANES].pitch = place.pitch;
        }
    }
    make_own_tile((global const Job*)frames.tables, &frames, (local float*)memory, context);
}

#else

kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void run_chain(
    Job job, global const int* restrict tables, ulong4 source_pitches, ulong4 target_pitches,
    global const uchar* restrict source_0, global const uchar* restrict source_1, global const uchar* restrict source_2,
    global uchar* target_0, global uchar* target_1, global uchar* target_2 OP_PARAMETERS) {
    local float8 memory[LOCAL_RUNS];
    const Context context = OP_CONTEXT;
    const Frames frames = {
        tables,
        {{source_0, source_pitches.x}, {source_1, source_pitches.y}, {source_2, source_pitches.z}},
        {{target_0, target_pitches.x}, {target_1, target_pitches.y}, {target_2, target_pitches.z}},
    };
    make_own_tile(&job, &frames, (local float*)memory, context);
}

#endif

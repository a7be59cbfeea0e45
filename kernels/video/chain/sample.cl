// A tile of a pass that samples through a map of coordinates: a region's fit, a matrix, or a table. Each sample of the
// output works out its own place and taps, so the map may come from the device. Tiles lie along the output's axes.

#define LOCAL_FLOATS 0

#include "sample_view.cl"

#include "sample_taps.cl"

// With `is_plain`, every layer takes two taps, and has two columns.
INLINE void make_run(JOB_SPACE const Job* job, const Frames* frames, const View* view, const Line* lines, int grid,
                     int column, int row, int count, bool is_plain) {
    Run run;
    start_run(&run, grid, column, row, RUN_LENGTH, count);
    float8 places[2];
    find_places(job, frames, view, grid, &run, places);
#define SAMPLE_LAYER(layer)                                                                         \
    if (IS_USED(grid, layer) && (is_plain || any_lane(run.coverage != 0.0f, RUN_LENGTH))) {         \
        const Line* const own = lines + 2 * layer;                                                  \
        if (is_plain || takes_two_taps(grid, layer, own)) {                                         \
            sum_two_taps(job, frames, grid, layer, own, places, is_plain || own[0].last > 0, &run); \
        } else {                                                                                    \
            sum_any_taps(job, frames, grid, layer, own, places, &run);                              \
        }                                                                                           \
    }
    EACH_LAYER(SAMPLE_LAYER)
    compute(job, frames, &run);
    store_run(job, frames, &run, grid, RUN_LENGTH);
}

INLINE void make_tile(JOB_SPACE const Job* job, const Frames* frames, int grid, int left, int top,
                      local float* memory) {
    JOB_SPACE const Grid* const own = &job->grids[grid];
    const int right = min(left + TILE_WIDTH, TRANSPOSES ? own->height : own->width);
    const int bottom = min(top + TILE_HEIGHT, TRANSPOSES ? own->width : own->height);
    View view;
    start_view(job, frames, &view);
    Line lines[4];
    bool is_plain = true;
#define START_LAYER(layer)                                                                        \
    if (IS_USED(grid, layer)) {                                                                   \
        UNROLLED for (int axis = 0; axis < 2; ++axis)                                             \
            start_line(job, &view, grid, layer, axis, lines + 2 * layer + axis);                  \
        is_plain &= takes_two_taps(grid, layer, lines + 2 * layer) & (lines[2 * layer].last > 0); \
    }
    EACH_LAYER(START_LAYER)

#define MAKE_RUN(is_plain) \
    make_run(job, frames, &view, lines, grid, column, row, min(RUN_LENGTH, right - column), is_plain)
#if GROUP_SIZE > 1
    // A work-item keeps its column, so what depends on that alone leaves the loop.
    const int items_across = TILE_WIDTH / RUN_LENGTH;
    const int column = left + (int)((uint)ITEM % items_across) * RUN_LENGTH;
    int row = top + (int)((uint)ITEM / items_across);
    if (column >= right) return;
    if (is_plain) {
        ROLLED for (; row < bottom; row += GROUP_SIZE / items_across) MAKE_RUN(true);
    } else {
        ROLLED for (; row < bottom; row += GROUP_SIZE / items_across) MAKE_RUN(false);
    }
#else
    ROLLED for (int row = top; row < bottom; ++row) {
        if (is_plain) {
            ROLLED for (int column = left; column < right; column += RUN_LENGTH) MAKE_RUN(true);
        } else {
            ROLLED for (int column = left; column < right; column += RUN_LENGTH) MAKE_RUN(false);
        }
    }
#endif
}

// Proposes a box for each cell that has changed: it grows until no other such cell lies near. The cells of one object
// all arrive at the same box, and suppression keeps one.
#include <rondo/region.cl>

#define GAP 2

// Whether any cell from `low` to `high` has changed. `change` is packed RGB.
bool has_change(global const uchar* change, int2 size, int2 low, int2 high, uchar threshold) {
    for (int y = max(low.y, 0); y <= min(high.y, size.y - 1); ++y) {
        for (int x = max(low.x, 0); x <= min(high.x, size.x - 1); ++x) {
            const uchar3 cell = vload3(y * size.x + x, change);
            if (max(max(cell.x, cell.y), cell.z) >= threshold) return true;
        }
    }
    return false;
}

kernel void propose(global const uchar* change, uchar threshold, global Region* boxes, global float* scores) {
    const int2 size = (int2)((int)get_global_size(0), (int)get_global_size(1));
    const int2 cell = (int2)((int)get_global_id(0), (int)get_global_id(1));
    const bool has_changed = has_change(change, size, cell, cell, threshold);
    int2 low = cell;
    int2 high = cell;
    for (bool grows = has_changed; grows;) {
        const int2 from = low - GAP;
        const int2 to = high + GAP;
        const int2 back = (int2)(has_change(change, size, from, (int2)(low.x - 1, to.y), threshold),
                                 has_change(change, size, from, (int2)(to.x, low.y - 1), threshold));
        const int2 ahead = (int2)(has_change(change, size, (int2)(high.x + 1, from.y), to, threshold),
                                  has_change(change, size, (int2)(from.x, high.y + 1), to, threshold));
        low -= back;
        high += ahead;
        grows = any((back | ahead) != 0);
    }
    const float2 sides = convert_float2(high - low + 1);
    const Region box = {0, (float)low.x, (float)low.y, sides.x, sides.y};
    boxes[cell.y * size.x + cell.x] = box;
    scores[cell.y * size.x + cell.x] = has_changed ? sides.x * sides.y : 0.0f;
}

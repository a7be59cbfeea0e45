// What every kernel that takes regions checks of them.
#include <rondo/region.cl>

// How many of `size` regions count. `count` may be null.
static inline uint counted(global const ulong* count, uint size) {
    return count ? (uint)min(*count, (ulong)size) : size;
}

// Whether a box has some of a frame in it. One that is not finite has none.
static inline bool is_in_sight(Region box, int width, int height) {
    const float right = box.x + box.width;
    const float bottom = box.y + box.height;
    return (box.width > 0.0f) & (box.height > 0.0f) & (box.x < (float)width) & (box.y < (float)height) &
           (right > 0.0f) & (bottom > 0.0f) & (right <= FLT_MAX) & (bottom <= FLT_MAX);
}

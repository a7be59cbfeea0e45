#include <rondo/frame_window.cl>

// One byte of each frame of a window, from the offset `first` on.
kernel void pick(global const uchar* frames, RondoWindowIndex index, int first, ulong byte, global uchar* out) {
    const int i = get_global_id(0);
    out[i] = frames[rondo_window_offset(index, first + i) + byte];
}

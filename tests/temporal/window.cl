#include <rondo/frame_window.cl>

// One byte of each frame of a window, from the offset `first` on.
kernel void pick(global const uchar* frames, WindowIndex index, int first, ulong byte, global uchar* out) {
    const int i = get_global_id(0);
    out[i] = frames[window_frame_start(index, first + i) + byte];
}

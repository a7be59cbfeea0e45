// Finds the frames of a rondo::video::FrameWindow in `window.frames()`, from `window.index()`.
#ifndef RONDO_FRAME_WINDOW_CL
#define RONDO_FRAME_WINDOW_CL

typedef struct {
    ulong stride;  // bytes from one slot to the next; every slot starts on a 128-byte boundary
    uint slots;
    uint present;
    int earliest;  // offsets outside [earliest, latest] repeat the frame at that end
    int latest;
} RondoWindowIndex;

// The byte at which a frame starts. `offset` counts frames from the present one, and is negative for the past.
static inline size_t rondo_window_offset(RondoWindowIndex index, int offset) {
    const int slots = index.slots;
    const int slot = (int)index.present + clamp(offset, index.earliest, index.latest);
    return (slot < 0 ? slot + slots : slot >= slots ? slot - slots : slot) * index.stride;
}

#endif

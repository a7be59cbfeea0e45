// Finds the frames of a rondo::Ring in `window.frames`, from `window.index`.
#ifndef RONDO_RING_CL
#define RONDO_RING_CL

typedef struct {
    ulong stride;  // elements from one slot to the next; every slot starts on a 128-byte boundary
    uint slots;
    uint newest;
    uint size;  // how many frames the ring holds, at most `depth`
    uint depth;
} RondoRingIndex;

// The element at which the frame of `age` starts. The oldest frame stands in for those before it.
static inline size_t rondo_ring_offset(RondoRingIndex index, uint age) {
    const uint back = min(age, max(index.size, 1u) - 1);
    const uint slot = index.newest >= back ? index.newest - back : index.newest + index.slots - back;
    return slot * index.stride;
}

#endif

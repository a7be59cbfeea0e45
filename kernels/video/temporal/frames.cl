// How frames reach these kernels. The host's side is frame_arguments.hpp.
#include <rondo/frame_window.cl>

#include "video/pixels.cl"

// Oclgrind cannot run a function that returns a struct once it is inlined.
#if defined(RONDO_CPU) || defined(RONDO_NVIDIA)
#define RETURNS_STRUCT INLINE
#else
#define RETURNS_STRUCT static inline
#endif

#define FRAME_OF(Byte, name) \
    global Byte *name##_0, global Byte *name##_1, global Byte *name##_2, global Byte *name##_3, ulong4 name##_pitches
#define FRAME(name) FRAME_OF(uchar, name)
#define CONST_FRAME(name) FRAME_OF(const uchar, name)
#define WINDOW(name) \
    global const uchar *restrict name##_frames, RondoWindowIndex name##_index, ulong4 name##_offsets, ulong4 name##_pitches

#define ONE_OF(plane, a, b, c, d) ((plane) == 0 ? (a) : (plane) == 1 ? (b) : (plane) == 2 ? (c) : (d))

// With no branch, which would part the loads around it.
INLINE ulong lane_of(ulong4 vector, int plane) {
    const ulong2 pair = (ulong2)((plane & 1) != 0 ? vector.s1 : vector.s0, (plane & 1) != 0 ? vector.s3 : vector.s2);
    return plane >= 2 ? pair.y : pair.x;
}

#define PITCH(name, plane) lane_of(name##_pitches, plane)
// A frame's row, as a pointer; a window's, as bytes from the start of any of its frames.
#define ROW(name, plane, y) (ONE_OF(plane, name##_0, name##_1, name##_2, name##_3) + (y)*PITCH(name, plane))
#define WINDOW_ROW(name, plane, y) (lane_of(name##_offsets, plane) + (y)*PITCH(name, plane))
#define WINDOW_FRAME(name, offset) (name##_frames + rondo_window_offset(name##_index, offset))

typedef struct {
    int plane;
    int offset;  // sample x of a row is at offset + x * step
    int step;
    int width;
    int height;
} Component;

typedef struct {
    Component at[4];
    int count;
    int bits;
    int shift;  // the unused bits below a value
    // The components have every `row_step`th row from `first_row`: all, or one field's.
    int first_row;
    int row_step;
} Components;

// Planes or components, one below the other in the range.
typedef struct {
    int widths[4];
    int ends[4];
    int count;
    int width;
    int height;
} Stack;

// A run-time index would move a kernel's argument from registers to memory.
#define OF_PART(array, part) ONE_OF(part, array[0], array[1], array[2], array[3])

typedef struct {
    int part;
    int x;
    int y;
    int width;  // of the part
    int height;
} Place;

// Where a work-item lies in a stack. Below the stack, the width is 0.
RETURNS_STRUCT Place place_in(Stack stack) {
    const int row = get_global_id(1);
    Place place;
    place.part = (row >= stack.ends[0]) + (row >= stack.ends[1]) + (row >= stack.ends[2]);
    const int top = place.part == 0 ? 0 : OF_PART(stack.ends, place.part - 1);
    place.x = get_global_id(0);
    place.y = row - top;
    place.width = row < stack.height ? OF_PART(stack.widths, place.part) : 0;
    place.height = OF_PART(stack.ends, place.part) - top;
    return place;
}

// The places of a work-item in a `row_range`: one on a GPU, a whole row on a CPU.
#ifdef RONDO_CPU
#define NEXT_X(place) (place.x + (int)get_global_size(0))
#else
#define NEXT_X(place) place.width
#endif
#define FOR_EACH_PLACE(place, stack) for (Place place = place_in(stack); place.x < place.width; place.x = NEXT_X(place))

INLINE int sum_of_lanes(int16 lanes) {
    const int8 eight = lanes.lo + lanes.hi;
    const int4 four = eight.lo + eight.hi;
    const int2 two = four.lo + four.hi;
    return two.x + two.y;
}

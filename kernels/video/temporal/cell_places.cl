// Where the denoiser's cells lie in their buffers.

INLINE size_t cell_index(Stack stack, Place place) {
    return get_global_id(1) * stack.width + place.x;
}

// The noise has four layers of cells. They share one buffer, unless that would exceed the largest allocation.
#if SPLIT_NOISE
#define NOISE(Cell) \
    global Cell *restrict noise_0, global Cell *restrict noise_1, global Cell *restrict noise_2, \
        global Cell *restrict noise_3
#define NOISE_AT(layer, cell) (noise_##layer + (cell))
#else
#define NOISE(Cell) global Cell* restrict noise
#define NOISE_AT(layer, cell) (noise + layer * ((size_t)stack.width * stack.height) + (cell))
#endif

// Where the denoiser's cells lie in their buffers.

INLINE size_t cell_index(Stack stack, Place place) {
    return get_global_id(1) * stack.width + place.x;
}

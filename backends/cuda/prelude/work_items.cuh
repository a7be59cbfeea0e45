// Work-item functions, barriers and copies by a whole group.

template <u32 X, u32 Y, u32 Z>
__forceinline__ work_item cl_item_in_group(const range_piece* piece) {
    __builtin_assume(threadIdx.x < X);
    __builtin_assume(threadIdx.y < Y);
    __builtin_assume(threadIdx.z < Z);
    return {piece, X, Y, Z};
}

__forceinline__ u32 cl_along(u32 dimension, u32 x, u32 y, u32 z, u32 beyond) {
    return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : beyond;
}

__forceinline__ u64 cl_entry_for(u32 dimension, const u64* entries, u64 beyond) {
    return dimension < 3 ? entries[dimension] : beyond;
}

__forceinline__ u32 cl_index_in_piece(work_item item, u32 dimension) {
    return cl_along(dimension, blockIdx.x * item.size_x + threadIdx.x, blockIdx.y * item.size_y + threadIdx.y,
                    blockIdx.z * item.size_z + threadIdx.z, 0);
}

// A launch without padding pays for one uniform branch; any other for one more, not three.
__forceinline__ bool cl_is_padding(work_item item) {
    if (item.piece->is_padded == 0) return false;
    const u32* items = item.piece->items;
    return (cl_index_in_piece(item, 0) >= items[0]) | (cl_index_in_piece(item, 1) >= items[1]) |
           (cl_index_in_piece(item, 2) >= items[2]);
}

__forceinline__ u32 cl_get_work_dim(work_item item) {
    return item.piece->dimensions;
}

__forceinline__ u64 cl_get_global_id(work_item item, u32 dimension) {
    return cl_entry_for(dimension, item.piece->first_item, 0) + cl_index_in_piece(item, dimension);
}

__forceinline__ u64 cl_get_global_size(work_item item, u32 dimension) {
    return cl_entry_for(dimension, item.piece->size, 1);
}

__forceinline__ u64 cl_get_global_offset(work_item item, u32 dimension) {
    return cl_entry_for(dimension, item.piece->offset, 0);
}

__forceinline__ u64 cl_get_group_id(work_item item, u32 dimension) {
    return cl_entry_for(dimension, item.piece->first_group, 0) +
           cl_along(dimension, blockIdx.x, blockIdx.y, blockIdx.z, 0);
}

__forceinline__ u64 cl_get_num_groups(work_item item, u32 dimension) {
    return cl_entry_for(dimension, item.piece->groups, 1);
}

__forceinline__ u64 cl_get_local_id(u32 dimension) {
    return cl_along(dimension, threadIdx.x, threadIdx.y, threadIdx.z, 0);
}

__forceinline__ u64 cl_get_local_size(work_item item, u32 dimension) {
    return cl_along(dimension, item.size_x, item.size_y, item.size_z, 1);
}

extern __shared__ __align__(128) u8 cl_local_memory[];

__forceinline__ void cl_barrier(u32) {
    __syncthreads();
}

__forceinline__ void cl_mem_fence(u32 flags) {
    constexpr u32 global_fence = 2;
    if (flags & global_fence) {
        __threadfence();
    } else {
        __threadfence_block();
    }
}

__forceinline__ void cl_read_mem_fence(u32 flags) {
    cl_mem_fence(flags);
}

__forceinline__ void cl_write_mem_fence(u32 flags) {
    cl_mem_fence(flags);
}

// Each work-item copies its share at once; waiting for the event is a barrier.
template <class T>
__forceinline__ void cl_copy_by_group(T* to, u64 to_stride, const T* from, u64 from_stride, u64 count) {
    const u32 first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    for (u64 index = first; index < count; index += blockDim.x * blockDim.y * blockDim.z) {
        to[index * to_stride] = from[index * from_stride];
    }
}

template <class T>
__forceinline__ u32 cl_async_work_group_copy(T* to, const T* from, u64 count, u32 event) {
    cl_copy_by_group(to, 1, from, 1, count);
    return event;
}

template <class T>
__forceinline__ u32 cl_async_gather(T* to, const T* from, u64 count, u64 stride, u32 event) {
    cl_copy_by_group(to, 1, from, stride, count);
    return event;
}

template <class T>
__forceinline__ u32 cl_async_scatter(T* to, const T* from, u64 count, u64 stride, u32 event) {
    cl_copy_by_group(to, stride, from, 1, count);
    return event;
}

__forceinline__ void cl_wait_group_events(i32, u32*) {
    __syncthreads();
}

__forceinline__ void cl_prefetch(const void*, u64) {}

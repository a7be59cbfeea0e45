// Five common patterns. Each has a twin in patterns.cu that does the same in CUDA C++.

kernel void copy(global const float4* in, global float4* out, int width, int height) {
    const size_t i = get_global_id(0);
    out[i] = in[i];
}

kernel void stencil(global const float* in, global float* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    float sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            sum += in[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
        }
    }
    out[y * width + x] = sum * (1.0f / 9.0f);
}

// A group of 32 by 8 moves a tile of 32 by 32.
kernel void transpose(global const float* in, global float* out, int width, int height) {
    local float tile[32][33];
    const int x = get_local_id(0);
    const int y = get_local_id(1);
    const int left = get_group_id(0) * 32;
    const int top = get_group_id(1) * 32;
    for (int row = 0; row < 32; row += 8) tile[y + row][x] = in[(top + y + row) * width + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < 32; row += 8) out[(left + y + row) * height + top + x] = tile[x][y + row];
}

// Counts bytes, in groups of 256.
kernel void histogram(global const uchar4* in, global uint* out, int width, int height) {
    local uint bins[256];
    bins[get_local_id(0)] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_global_id(0); i < width * height; i += get_global_size(0)) {
        const uchar4 bytes = in[i];
        atomic_inc(&bins[bytes.x]);
        atomic_inc(&bins[bytes.y]);
        atomic_inc(&bins[bytes.z]);
        atomic_inc(&bins[bytes.w]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[get_local_id(0)], bins[get_local_id(0)]);
}

#ifdef __IMAGE_SUPPORT__
constant sampler_t smooth = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Enlarges by 4/3.
kernel void bilinear(read_only image2d_t in, global float* out, int width, int height) {
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    out[y * width + x] = read_imagef(in, smooth, (float2)(x, y) * 0.75f + 0.5f).x;
}
#endif

// The twins of patterns.cl.

extern "C" __global__ void copy(const float4* in, float4* out, int width, int height) {
    const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
    out[i] = in[i];
}

extern "C" __global__ void stencil(const float* in, float* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    float sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy) {
        for (int dx = -1; dx <= 1; ++dx) {
            sum += in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
        }
    }
    out[y * width + x] = sum * (1.0f / 9.0f);
}

extern "C" __global__ void transpose(const float* in, float* out, int width, int height) {
    __shared__ float tile[32][33];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int left = blockIdx.x * 32;
    const int top = blockIdx.y * 32;
    for (int row = 0; row < 32; row += 8) tile[y + row][x] = in[(top + y + row) * width + left + x];
    __syncthreads();
    for (int row = 0; row < 32; row += 8) out[(left + y + row) * height + top + x] = tile[x][y + row];
}

extern "C" __global__ void histogram(const uchar4* in, unsigned* out, int width, int height) {
    __shared__ unsigned bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < width * height; i += gridDim.x * blockDim.x) {
        const uchar4 bytes = in[i];
        atomicAdd(&bins[bytes.x], 1);
        atomicAdd(&bins[bytes.y], 1);
        atomicAdd(&bins[bytes.z], 1);
        atomicAdd(&bins[bytes.w], 1);
    }
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

extern "C" __global__ void bilinear(cudaTextureObject_t in, float* out, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = tex2D<float>(in, x * 0.75f + 0.5f, y * 0.75f + 0.5f);
}

__constant__ int offsets[2];

extern "C" __global__ void add_offset(int* values, int which) {
    values[blockIdx.x * blockDim.x + threadIdx.x] += offsets[which] + BIAS;
}

template <class T>
__global__ void reverse(T* values) {
    extern __shared__ T tile[];
    tile[threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

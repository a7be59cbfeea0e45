__constant__ int table[16];

extern "C" __global__ void look_up(int* out) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = table[i % 16];
}

__device__ unsigned mean_of_bytes(unsigned a, unsigned b, unsigned c) {
    unsigned means = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        means |= ((a >> shift & 255) + (b >> shift & 255) + (c >> shift & 255) + 1) / 3 << shift;
    }
    return means;
}

// The rounded mean of three frames, 16 bytes a thread.
extern "C" __global__ void mean_of_3(const uint4* a, const uint4* b, const uint4* c, uint4* out, unsigned count) {
    const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count) return;
    const uint4 x = a[i];
    const uint4 y = b[i];
    const uint4 z = c[i];
    out[i] = make_uint4(mean_of_bytes(x.x, y.x, z.x), mean_of_bytes(x.y, y.y, z.y), mean_of_bytes(x.z, y.z, z.z),
                        mean_of_bytes(x.w, y.w, z.w));
}

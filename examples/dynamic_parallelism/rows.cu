__global__ void fill_row(float* row, int i) {
    const int j = threadIdx.x;
    row[j] = i + 0.1f * j;
}

// Each thread launches a kernel for one row.
extern "C" __global__ void fill_rows(float* out, int columns) {
    const int i = threadIdx.x;
    fill_row<<<1, columns>>>(out + i * columns, i);
}

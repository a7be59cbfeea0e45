extern "C" __global__ void empty(const float* in, float* out, int count, float factor) {}

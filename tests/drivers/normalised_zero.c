// OpenCL says that normalize leaves a vector of zeros as it is. Intel's CPU runtime does not.
#include "first_device.h"

int main(void) {
    open_first_device();
    float data[4] = {0};
    cl_kernel kernel = build_kernel("kernel void k(global float3* v) { *v = normalize(*v); }", "");
    if (run_on(kernel, 1, data, sizeof data) != CL_SUCCESS) return 2;
    printf("%g\n", data[0]);
    return data[0] != 0;
}

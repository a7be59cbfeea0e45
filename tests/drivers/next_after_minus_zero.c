// In PoCL 7.1, the float after -0 on the way to 1 is negative.
#include "first_device.h"

int main(void) {
    open_first_device();
    float data[2] = {0, 1};
    cl_kernel kernel =
        build_kernel("kernel void k(global float* data) { *data = nextafter(data[0] == 0 ? -0.0f : 0, data[1]); }", "");
    if (run_on(kernel, 1, data, sizeof data) != CL_SUCCESS) return 2;
    printf("%a\n", data[0]);
    return data[0] < 0;
}

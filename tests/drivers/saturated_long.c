// Intel's CPU runtime gets mad_sat wrong where a product of two longs is far below the least long.
#include "first_device.h"

int main(void) {
    open_first_device();
    cl_long data[3] = {CL_LONG_MIN, 2, 5};
    cl_kernel kernel = build_kernel("kernel void k(global long* x) { *x = mad_sat(x[0], x[1], x[2]); }", "");
    if (run_on(kernel, 1, data, sizeof data) != CL_SUCCESS) return 2;
    printf("%lld\n", (long long)data[0]);
    return data[0] != CL_LONG_MIN;
}

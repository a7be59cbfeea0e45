// PoCL 7.1 cannot link a kernel that chooses among the dimensions of work-item functions by branches.
#include "first_device.h"

int main(void) {
    open_first_device();
    cl_kernel kernel = build_kernel(
        "kernel void k(global uint* data) {"
        "    const uint d = data[0];"
        "    data[1] = d == 0 ? get_local_id(0) : d == 1 ? get_local_id(1) : d == 2 ? get_local_id(2) : 0;"
        "}",
        "");
    cl_uint data[2] = {0, 9};
    const cl_int status = run_on(kernel, 1, data, sizeof data);
    printf("status %d, id %u\n", status, data[1]);
    return status != CL_SUCCESS || data[1] != 0;
}

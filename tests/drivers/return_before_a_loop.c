// PoCL 7.1 lets every work-item past a `return` that follows a test which is the same for all, if a loop comes next.
#include "first_device.h"

int main(void) {
    open_first_device();
    cl_kernel kernel = build_kernel(
        "kernel void k(global uint* data, uint n) {"
        "    if (n != 7 && get_global_id(0) >= 5) return;"
        "    uint sum = 0;"
        "    for (uint i = 0; i < n; ++i) sum += data[16 + i];"
        "    data[get_global_id(0)] = sum;"
        "}",
        "");
    const cl_uint n = 3;
    cl_uint data[19] = {[16] = 1, 2, 3};
    clSetKernelArg(kernel, 1, sizeof n, &n);
    if (run_on(kernel, 16, data, sizeof data) != CL_SUCCESS) return 2;
    printf("work-item 5 left %u\n", data[5]);
    return data[5] != 0;
}

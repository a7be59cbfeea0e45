// PoCL 7.1 has images, but does not declare their functions in a build for OpenCL C 1.2.
#include "first_device.h"

int main(void) {
    open_first_device();
    return build_kernel(
               "kernel void k(read_only image2d_t in, global float4* out) { *out = read_imagef(in, (int2)0); }",
               "-cl-std=CL1.2") == NULL;
}

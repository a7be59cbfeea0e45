// Intel's CPU runtime uses freed memory while it builds a kernel with many barriers in branches, in its pass
// "sycl-kernel-reduce-cross-barrier-values". With freed memory overwritten, the build crashes.
#include <malloc.h>

#include "first_device.h"

int main(void) {
    mallopt(M_PERTURB, 0x5A);
    open_first_device();
    const char* source =
        "#define WAIT barrier(CLK_LOCAL_MEM_FENCE);\n"
        "#define STEP if (get_local_size(0) > 9) { WAIT x = data[id] + lane; WAIT } else { x = id; data[lane] = 1; }\n"
        "#define FOUR(text) text text text text\n"
        "kernel void k(global uint* data) {\n"
        "    const uint id = get_local_id(1) * get_local_size(0) + get_local_id(0), lane = id % 32;\n"
        "    uint x;\n"
        "    FOUR(FOUR(FOUR(STEP ++data[x];)))\n"
        "}";
    return build_kernel(source, "") == NULL;
}

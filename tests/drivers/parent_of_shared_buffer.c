// A buffer that clCreateBuffer made has no associated memory object. Intel's CPU runtime names one for a buffer over
// shared virtual memory, and then refuses that handle.
#include "first_device.h"

int main(void) {
    open_first_device();
    void* shared = clSVMAlloc(context, CL_MEM_READ_WRITE, 4096, 0);
    if (shared == NULL) return 2;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, 4096, shared, NULL);
    cl_mem parent = NULL;
    const cl_int status = clGetMemObjectInfo(buffer, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), &parent, NULL);
    printf("status %d, parent %p, retaining it gives %d\n", status, (void*)parent, clRetainMemObject(parent));
    return status != CL_SUCCESS || parent != NULL;
}

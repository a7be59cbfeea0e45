#include "backends/opencl/api.hpp"

#include <fmt/format.h>

#include "rondo/error.hpp"

namespace rondo::backend::opencl {
namespace {

const char* status_name(cl_int status) {
#define RONDO_NAME(code) \
    case code:           \
        return #code
    switch (status) {
        RONDO_NAME(CL_DEVICE_NOT_FOUND);
        RONDO_NAME(CL_DEVICE_NOT_AVAILABLE);
        RONDO_NAME(CL_COMPILER_NOT_AVAILABLE);
        RONDO_NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
        RONDO_NAME(CL_OUT_OF_RESOURCES);
        RONDO_NAME(CL_OUT_OF_HOST_MEMORY);
        RONDO_NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
        RONDO_NAME(CL_MEM_COPY_OVERLAP);
        RONDO_NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
        RONDO_NAME(CL_BUILD_PROGRAM_FAILURE);
        RONDO_NAME(CL_MAP_FAILURE);
        RONDO_NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
        RONDO_NAME(CL_INVALID_VALUE);
        RONDO_NAME(CL_INVALID_DEVICE);
        RONDO_NAME(CL_INVALID_CONTEXT);
        RONDO_NAME(CL_INVALID_COMMAND_QUEUE);
        RONDO_NAME(CL_INVALID_MEM_OBJECT);
        RONDO_NAME(CL_INVALID_IMAGE_SIZE);
        RONDO_NAME(CL_INVALID_BINARY);
        RONDO_NAME(CL_INVALID_BUILD_OPTIONS);
        RONDO_NAME(CL_INVALID_KERNEL_NAME);
        RONDO_NAME(CL_INVALID_ARG_VALUE);
        RONDO_NAME(CL_INVALID_ARG_SIZE);
        RONDO_NAME(CL_INVALID_KERNEL_ARGS);
        RONDO_NAME(CL_INVALID_WORK_GROUP_SIZE);
        RONDO_NAME(CL_INVALID_EVENT);
        RONDO_NAME(CL_INVALID_OPERATION);
        RONDO_NAME(CL_INVALID_BUFFER_SIZE);
        RONDO_NAME(CL_PLATFORM_NOT_FOUND_KHR);
        case -9999:  // NVIDIA's own code, in no header
            return "a kernel's illegal access";
        default:
            return "an error";
    }
#undef RONDO_NAME
}

}  // namespace

std::string error_text(cl_int status) {
    return fmt::format("{} ({})", status_name(status), status);
}

void fail(cl_int status, const char* action) {
    const std::string message = fmt::format("OpenCL could not {}: {}", action, error_text(status));
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE) throw OutOfMemory(message + "; drop some buffers");
    throw DeviceError(message);
}

bool check_allocation(cl_int status, const char* action) {
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_RESOURCES ||
        status == CL_OUT_OF_HOST_MEMORY || status == CL_MAP_FAILURE) {
        return false;
    }
    check(status, action);
    return true;
}

}  // namespace rondo::backend::opencl

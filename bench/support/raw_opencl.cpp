#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "support/raw_opencl.hpp"

#include <fmt/format.h>

#include <cstring>
#include <stdexcept>

namespace rondo::bench::raw_opencl {
namespace {

cl_context context() {
    static auto* const handle = opencl::context(device_for(Backend::opencl));
    return handle;
}

cl_device_id device_id() {
    return opencl::device_id(device_for(Backend::opencl));
}

DeviceMemory make_buffer(cl_mem_flags flags, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(context(), flags, bytes, nullptr, &status);
    check(status, "clCreateBuffer");
    return {memory, clReleaseMemObject};
}

}  // namespace

void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw std::runtime_error(fmt::format("{}: error {}", call, status));
}

CommandQueue make_queue() {
    cl_int status = CL_SUCCESS;
    cl_command_queue queue = clCreateCommandQueue(context(), device_id(), 0, &status);
    check(status, "clCreateCommandQueue");
    return {queue, clReleaseCommandQueue};
}

DeviceMemory device_memory(std::size_t bytes) {
    return make_buffer(CL_MEM_READ_WRITE, bytes);
}

std::shared_ptr<void> pinned_memory(std::size_t bytes) {
    const CommandQueue queue = make_queue();
    const DeviceMemory buffer = make_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes);
    cl_int status = CL_SUCCESS;
    void* memory = clEnqueueMapBuffer(queue.get(), buffer.get(), CL_TRUE, CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0,
                                      nullptr, nullptr, &status);
    check(status, "clEnqueueMapBuffer");
    std::memset(memory, 0x5A, bytes);
    const auto unmap = [queue, buffer](void* mapped) {
        clEnqueueUnmapMemObject(queue.get(), buffer.get(), mapped, 0, nullptr, nullptr);
        clFinish(queue.get());
    };
    return {memory, unmap};
}

BuiltKernel build(std::string_view source, const char* kernel_name, const std::string& options) {
    cl_int status = CL_SUCCESS;
    const char* text = source.data();
    const std::size_t size = source.size();
    cl_program created = clCreateProgramWithSource(context(), 1, &text, &size, &status);
    check(status, "clCreateProgramWithSource");
    const std::shared_ptr<_cl_program> program(created, clReleaseProgram);

    cl_device_id device = device_id();
    RONDO_BENCH_CL(clBuildProgram, program.get(), 1, &device, options.c_str(), nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program.get(), kernel_name, &status);
    check(status, "clCreateKernel");
    return {kernel, clReleaseKernel};
}

}  // namespace rondo::bench::raw_opencl

#pragma once

// OpenCL's C API, for peers, in the context of the OpenCL device. Each call throws Skipped without that device.

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include "rondo/opencl.hpp"
#include "support/bench.hpp"

/// Calls an OpenCL function that returns a status, and throws if it fails.
#define RONDO_BENCH_CL(function, ...) ::rondo::bench::raw_opencl::check(function(__VA_ARGS__), #function)

namespace rondo::bench::raw_opencl {

void check(cl_int status, const char* call);

using CommandQueue = std::shared_ptr<_cl_command_queue>;
using DeviceMemory = std::shared_ptr<_cl_mem>;
using BuiltKernel = std::shared_ptr<_cl_kernel>;

/// In order, and without profiling.
CommandQueue make_queue();
DeviceMemory device_memory(std::size_t bytes);
/// A mapped CL_MEM_ALLOC_HOST_PTR buffer, filled so that every page exists.
std::shared_ptr<void> pinned_memory(std::size_t bytes);

/// Builds `source` with the driver's own compiler.
BuiltKernel build(std::string_view source, const char* kernel_name, const std::string& options = {});

template <class... Arguments>
void set_arguments(const BuiltKernel& kernel, const Arguments&... arguments) {
    cl_uint index = 0;
    (RONDO_BENCH_CL(clSetKernelArg, kernel.get(), index++, sizeof(Arguments), &arguments), ...);
}

}  // namespace rondo::bench::raw_opencl

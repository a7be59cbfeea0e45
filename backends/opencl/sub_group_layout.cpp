#include "backends/opencl/sub_group_layout.hpp"

#include <algorithm>
#include <vector>

#include "backends/opencl/context.hpp"
#include "embedded_files.hpp"

namespace rondo::backend::opencl {
namespace {

/// Null if no version of the language has sub-groups on this device.
cl::Kernel build_probe(const cl::Context& context, const cl::Device& device, std::string_view probe) {
    // Only Intel's extension gives them to OpenCL C 1.2.
    const bool has_intels = property<CL_DEVICE_EXTENSIONS>(device).find("cl_intel_subgroups") != std::string::npos;
    const char* const newest = opencl_version(device) >= 300 ? "-w -cl-std=CL3.0" : "-w -cl-std=CL2.0";
    for (const char* flags : {has_intels ? "-w -cl-std=CL1.2" : newest, "-w -cl-std=CL2.0"}) {
        const cl::Program program(context, std::string(probe));
        if (clBuildProgram(program(), 1, &device(), flags, nullptr, nullptr) == CL_SUCCESS) {
            return {program, "find_places"};
        }
    }
    return {};
}

}  // namespace

bool has_linear_sub_groups(const cl::Context& context, const cl::Device& device, std::string_view probe) {
    cl::Kernel kernel = build_probe(context, device, probe);
    std::size_t largest = 0;
    if (kernel() == nullptr || kernel.getWorkGroupInfo(device, CL_KERNEL_WORK_GROUP_SIZE, &largest) != CL_SUCCESS) {
        return false;
    }
    largest = std::min(largest, property<CL_DEVICE_MAX_WORK_ITEM_SIZES>(device).at(0));

    constexpr std::size_t groups = 2;
    const cl::CommandQueue queue(clCreateCommandQueue(context(), device(), 0, nullptr));
    const cl::Buffer buffer(context, CL_MEM_WRITE_ONLY, groups * largest * sizeof(cl_uint));
    const auto is_linear_in_groups_of = [&](std::size_t size) {
        std::vector<cl_uint> places(groups * size);
        if (kernel.setArg(0, buffer) != CL_SUCCESS ||
            queue.enqueueNDRangeKernel(kernel, cl::NullRange, places.size(), size) != CL_SUCCESS ||
            queue.enqueueReadBuffer(buffer, CL_TRUE, 0, places.size() * sizeof(cl_uint), places.data()) != CL_SUCCESS) {
            return false;
        }
        for (std::size_t i = 0; i < places.size(); ++i) {
            if (places[i] != i % size) return false;
        }
        return true;
    };
    // The first two end in a short sub-group, whatever the width.
    return std::ranges::all_of(std::initializer_list<std::size_t>{33, 191, 256, largest},
                               [&](std::size_t size) { return is_linear_in_groups_of(std::min(size, largest)); });
}

std::string_view sub_group_probe() {
    return embedded_files().at("kernels/backends/sub_group_layout.cl");
}

}  // namespace rondo::backend::opencl

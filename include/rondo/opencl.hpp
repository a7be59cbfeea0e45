#pragma once

// The way out to OpenCL, and in. Each call throws InvalidArgument for a handle of the other back end.
//
// When a Rondo call returns, its work is on the native queue. Work that the program puts there is ordered with it, and
// covered by Queue::mark and by a ring's reuse of slots; Queue::keep keeps alive what it uses.

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#include <CL/cl.h>

#include <cstddef>

#include "rondo/queue.hpp"

namespace rondo::opencl {

/// Where a buffer's first element lies. `memory` is null if nothing was allocated.
struct MemoryLocation {
    cl_mem memory = nullptr;
    std::size_t byte_offset = 0;
};

}  // namespace rondo::opencl

namespace rondo::detail {
RONDO_API opencl::MemoryLocation opencl_memory(const DeviceSpan& span);
RONDO_API DeviceSpan wrap_opencl_memory(const Device& device, cl_mem memory);
}  // namespace rondo::detail

namespace rondo::opencl {

// Native handles, valid while the Rondo handle lives. They are not retained for the caller.

RONDO_API cl_context context(const Device& device);
RONDO_API cl_device_id device_id(const Device& device);
RONDO_API cl_command_queue command_queue(const Queue& queue);
RONDO_API cl_event event(const Event& event);
RONDO_API cl_mem memory(const Image& image);

template <class T>
MemoryLocation memory(const Buffer<T>& buffer) {
    return detail::opencl_memory(detail::device_span(buffer));
}

// The program's own objects. Rondo retains them while it needs them, so the program may release its own reference.

RONDO_API Device wrap_context(cl_context context, cl_device_id device);
/// `queue` must run in order, in the context of `device`. `elapsed` needs it to have profiling on.
RONDO_API Queue wrap_queue(const Device& device, cl_command_queue queue);
RONDO_API Event wrap_event(const Device& device, cl_event event);
RONDO_API Image wrap_image(const Device& device, cl_mem image);

/// All of a buffer object, without a copy.
template <Element T>
Buffer<T> wrap_memory(const Device& device, cl_mem memory) {
    return detail::buffer_over<std::byte>(detail::wrap_opencl_memory(device, memory)).template as<T>();
}

}  // namespace rondo::opencl

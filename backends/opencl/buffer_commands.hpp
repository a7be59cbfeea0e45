#pragma once

// Queues the commands that move the bytes of buffers, in the forms that drivers get right. Each gives a status.

#include <array>

#include "backends/backend.hpp"
#include "backends/opencl/api.hpp"

namespace rondo::backend::opencl {

using Triple = std::array<std::size_t, 3>;
inline constexpr Triple zero_origin{};

/// `bytes` at `place`, at a small offset: through a sub-buffer, if they end far into their buffer. NVIDIA's driver
/// fills and copies rows with signed 32-bit indices, and beyond those writes to other memory.
struct Window {
    Window(const Place& place, std::size_t bytes);

    cl::Buffer buffer;
    std::size_t offset;
};

/// `event` is that of the last command.
cl_int enqueue_write(const cl::CommandQueue& queue, HostPlace from, Place to, Box box, cl::Event& event);
cl_int enqueue_read(const cl::CommandQueue& queue, Place from, HostPlace to, Box box, cl::Event& event);
cl_int enqueue_copy(const cl::CommandQueue& queue, Place from, Place to, Box box);
cl_int enqueue_fill(const cl::CommandQueue& queue, Place to, std::size_t bytes, std::span<const std::byte> pattern);

}  // namespace rondo::backend::opencl

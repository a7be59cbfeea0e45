#pragma once

// Queues the commands that move the bytes of buffers, in the forms that drivers get right. Each gives a status.

#include <array>

#include "backends/backend.hpp"
#include "backends/opencl/command_queue.hpp"

namespace rondo::backend::opencl {

using Triple = std::array<std::size_t, 3>;
inline constexpr Triple zero_origin{};

/// `bytes` at `place`. For a driver with narrow indices, those that end far into their buffer are reached through a
/// sub-buffer. Others get the buffer itself, since OpenCL leaves it undefined to write a sub-buffer while another queue
/// uses its parent, as a ring would.
struct Window {
    Window(const CommandQueue& queue, const Place& place, std::size_t bytes);

    cl::Buffer buffer;
    std::size_t offset;
};

/// `event` is that of the last command.
cl_int enqueue_write(const CommandQueue& queue, HostPlace from, Place to, Box box, cl::Event& event);
cl_int enqueue_read(const CommandQueue& queue, Place from, HostPlace to, Box box, cl::Event& event);
cl_int enqueue_copy(const CommandQueue& queue, Place from, Place to, Box box);
cl_int enqueue_fill(const CommandQueue& queue, Place to, std::size_t bytes, std::span<const std::byte> pattern);

}  // namespace rondo::backend::opencl

#pragma once

#include "backends/backend.hpp"
#include "backends/opencl/command_queue.hpp"
#include "backends/opencl/image.hpp"

namespace rondo::backend::opencl {

std::unique_ptr<Stream> make_stream(std::unique_ptr<CommandQueue> queue, std::shared_ptr<Samplers> samplers);

/// See CommandQueue::lasting_handle.
cl_command_queue lasting_handle_of(Stream& stream);

}  // namespace rondo::backend::opencl

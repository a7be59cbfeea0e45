#pragma once

#include "backends/backend.hpp"
#include "backends/opencl/api.hpp"
#include "backends/opencl/image.hpp"

namespace rondo::backend::opencl {

std::unique_ptr<Stream> make_stream(cl::CommandQueue queue, std::shared_ptr<Samplers> samplers);
std::unique_ptr<Marker> make_marker(cl::Event event);

cl_command_queue handle_of(const Stream& stream);
cl_event handle_of(const Marker& marker);

}  // namespace rondo::backend::opencl

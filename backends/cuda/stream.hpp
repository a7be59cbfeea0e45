#pragma once

#include "backends/backend.hpp"
#include "backends/cuda/memory.hpp"

namespace rondo::backend::cuda {

std::unique_ptr<Stream> make_stream(CUcontext context, CUstream stream, Ownership ownership);

CUstream handle_of(const Stream& stream);

}  // namespace rondo::backend::cuda

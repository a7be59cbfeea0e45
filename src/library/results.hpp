#pragma once

#include <cstddef>

#include "rondo/queue.hpp"

namespace rondo::library {

/// Waits for the small result of a call, and copies it to `to`.
void read_result(const Queue& queue, const Buffer<const std::byte>& result, void* to);

}  // namespace rondo::library

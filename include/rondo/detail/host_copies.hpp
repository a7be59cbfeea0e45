#pragma once

#include <cstddef>

#include "rondo/device.hpp"

namespace rondo::detail {

/// Adds to Counters::host_copied_bytes, for the parts of Rondo that are libraries of their own.
RONDO_API void count_host_copy(const Device& device, std::size_t bytes);

}  // namespace rondo::detail

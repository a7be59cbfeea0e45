#pragma once

#include <cstdint>

#include "lz4/format.hpp"

namespace rondo::lz4 {

/// Copies bytes that only a device will read, past the processor's caches where it can. On some hosts that doubles the
/// rate of a stream.
void copy_uncached(Bytes from, std::uint8_t* to);

}  // namespace rondo::lz4

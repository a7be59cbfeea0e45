#pragma once

#include <cstdint>

namespace rondo {

/// Whether an event notes the device's clock, for `elapsed`. That costs some microseconds an event.
enum class Timing : std::uint8_t { off, on };

}  // namespace rondo

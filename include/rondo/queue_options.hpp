#pragma once

#include <cstdint>

namespace rondo {

enum class Priority : std::uint8_t { normal, high };

struct QueueOptions {
    Priority priority = Priority::normal;  ///< A hint: see DeviceInfo::has_priorities.
};

}  // namespace rondo

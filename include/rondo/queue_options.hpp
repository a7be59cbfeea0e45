#pragma once

#include <cstdint>

#include "rondo/timing.hpp"

namespace rondo {

enum class Priority : std::uint8_t { normal, high };

struct QueueOptions {
    Priority priority = Priority::normal;  ///< A hint: see DeviceInfo::has_priorities.
    /// Times the transfers from the start, those of its side queues, rings and readbacks too: see Queue::mark.
    Timing timing = Timing::off;
};

}  // namespace rondo

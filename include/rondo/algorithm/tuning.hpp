#pragma once

#include <cstddef>
#include <cstdint>

namespace rondo {

enum class Schedule : std::uint8_t {
    automatic,    ///< A single pass on devices known to allow it, else several.
    single_pass,  ///< Work-groups wait for each other, which hangs a device that starves a group it has started.
    multi_pass,   ///< Safe on any device.
};

/// Overrides what an algorithm would choose for the device; zero leaves a choice to it. A value that the device cannot
/// run is InvalidArgument.
struct Tuning {
    Schedule schedule = Schedule::automatic;
    std::size_t group_size = 0;
    std::size_t items = 0;  ///< The elements that a work-item takes at a time.
};

}  // namespace rondo

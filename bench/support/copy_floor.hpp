#pragma once

#include <cstddef>
#include <string>

#include "support/bench.hpp"

namespace rondo::bench {

/// The floor of an operation that reads and writes `traffic` bytes in all: `calls` device copies of half as many, in
/// turn over `places` sources and targets.
Work copy_floor(const Device& device, std::size_t traffic, std::size_t places, std::size_t calls,
                std::string unit = {});

}  // namespace rondo::bench

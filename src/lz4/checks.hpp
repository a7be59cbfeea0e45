#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <string_view>

#include "rondo/error.hpp"
#include "rondo/queue.hpp"

namespace rondo::lz4 {

inline void check_buffers(std::string_view action, const Queue& queue, const Buffer<const std::uint8_t>& in,
                          const Buffer<const std::uint8_t>& out = {}) {
    for (const auto& buffer : {in, out}) {
        if (buffer.empty() || buffer.device() == queue.device()) continue;
        throw InvalidArgument(
            fmt::format("{}: a buffer is on another device than the queue; use copy_between first", action));
    }
    if (in.overlaps(out)) {
        throw InvalidArgument(fmt::format("{}: the input and the output overlap; use separate buffers", action));
    }
}

}  // namespace rondo::lz4

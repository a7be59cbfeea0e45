#pragma once

// What a chain's kernels need for frames of one size and colour.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "rondo/queue.hpp"
#include "video/chain/structure.hpp"

namespace rondo::video::fusion {

struct PassPlan {
    FrameFormat result;
    Argument job;
    /// The Job again, a MapJob for each operator, and the taps.
    Buffer<std::int32_t> tables;
    std::size_t tiles_across;
    std::size_t tiles_down;
};

struct Plan {
    FrameFormat output;
    /// None if the output is empty.
    std::vector<PassPlan> passes;

    std::size_t table_bytes() const;
};

/// Uploads the tables through `queue`, and waits for that.
Plan make_plan(const Queue& queue, std::span<const Structure> structures, const Shape& shape, const FrameFormat& input);

}  // namespace rondo::video::fusion

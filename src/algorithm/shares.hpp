#pragma once

// The host's side of kernels/algorithm/shares.cl, for segmented_reduce and spmv.

#include <cstddef>
#include <span>

#include "algorithm/fault_report.hpp"
#include "algorithm/recipe.hpp"
#include "algorithm/scratch_layout.hpp"
#include "algorithm/segment_tuning.hpp"

namespace rondo::algorithm {

class SharePlan {
public:
    /// For `count` items in `segments`, reduced to values of `value_bytes`.
    SharePlan(const char* action, const DeviceInfo& info, const Tuning& tuning, ShareTuning preferred,
              std::size_t value_bytes, std::size_t count, std::size_t segments);

    std::size_t scratch_bytes() const { return segments_ == 0 ? 0 : scratch_bytes_; }

    /// Adds Offset and the shape to `recipe`, and queues its kernels with `problem` as their last arguments.
    void run(const Queue& queue, Recipe& recipe, const AnyInput& offsets, std::span<const Argument> problem,
             const FaultSubject& subject) const;

private:
    Tuning tuning_;
    Shape shape_;
    std::size_t count_;
    std::size_t segments_;
    std::size_t shares_;
    bool is_single_pass_;
    std::size_t partial_bytes_;  ///< What a share leaves for others: its carry and, for a second launch, its lead.
    std::size_t scratch_bytes_;
    ScratchLayout layout_;
    ScratchPart report_;
    ScratchPart records_;
};

}  // namespace rondo::algorithm

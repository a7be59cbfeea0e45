#pragma once

#include <cstdint>
#include <limits>

#include "rondo/queue.hpp"
#include "rondo/video/region.hpp"

namespace rondo::video {

/// What a detector found: an element of each buffer for each box.
struct Detections {
    Buffer<const Region> regions;
    Buffer<const float> scores;
    /// Without them, all are of one class.
    Buffer<const std::uint32_t> classes{};
    /// Unless it is empty, only the first `count[0]` boxes count.
    Buffer<const std::uint64_t> count{};
};

/// Where the boxes that are kept go, the best first. Any buffer but `count` may be empty. The others have one size,
/// which is the most boxes that are kept, and past `count[0]` they keep their contents.
struct KeptDetections {
    Buffer<std::uint64_t> count;
    Buffer<std::uint32_t> indices{};
    Buffer<Region> regions{};
    Buffer<float> scores{};
    Buffer<std::uint32_t> classes{};
};

struct SuppressionOptions {
    /// A box goes if its intersection with a better one that is kept, over their union, is above this.
    float overlap = 0.5F;
    /// Boxes with a lower score go, as do those whose score is NaN.
    float least_score = -std::numeric_limits<float>::infinity();
};

/// Non-maximum suppression within each class of each frame, with the results of torchvision's `batched_nms`. Of equal
/// scores the earlier box is the better. A box that is empty or not finite overlaps no other. It does not wait.
///
/// @throws InvalidArgument for buffers whose sizes disagree, or an output that overlaps another buffer.
RONDO_API void suppress_overlaps(const Queue& queue, const Detections& found, const KeptDetections& kept,
                                 const SuppressionOptions& options = {});

}  // namespace rondo::video

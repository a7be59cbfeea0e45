#pragma once

#include <array>
#include <optional>

#include "rondo/export.hpp"

namespace rondo::video {

/// A place in a frame, in pixels from its top left corner: the first pixel's centre is (0.5, 0.5).
struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(const Point&, const Point&) = default;
};

/// A 3x3 matrix, row by row, that takes (x, y, 1) to a multiple of (x', y', 1). An affine one ends in 0, 0, 1.
using Homography = std::array<double, 9>;

/// Where a Chain puts each place of its input. It goes through `warp`; then x and y change places if `swaps_axes`, are
/// scaled, and are offset.
struct RONDO_API Mapping {
    Point scale{1, 1};  ///< Negative after a flip.
    Point offset;
    bool swaps_axes = false;  ///< After an odd number of quarter turns.
    /// All that happens up to the chain's last warp, if it has one. It works on Points, not on pixels' indices.
    std::optional<Homography> warp{};

    Point to_output(Point input) const;
    /// For results found in the output, such as the corners of a detector's boxes.
    Point to_input(Point output) const;
    /// All of `to_output`.
    Homography matrix() const;
};

}  // namespace rondo::video

#pragma once

namespace rondo::video {

/// A place in a frame, in pixels from its top left corner: the first pixel's centre is (0.5, 0.5).
struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(const Point&, const Point&) = default;
};

/// Where a Chain puts each place of its input: x and y change places if `swaps_axes`, then are scaled, then offset.
struct Mapping {
    Point scale{1, 1};  ///< Negative after a flip.
    Point offset;
    bool swaps_axes = false;  ///< After an odd number of quarter turns.

    Point to_output(Point input) const {
        if (swaps_axes) input = {input.y, input.x};
        return {input.x * scale.x + offset.x, input.y * scale.y + offset.y};
    }

    /// For results found in the output, such as the corners of a detector's boxes.
    Point to_input(Point output) const {
        const Point input{(output.x - offset.x) / scale.x, (output.y - offset.y) / scale.y};
        return swaps_axes ? Point{input.y, input.x} : input;
    }
};

}  // namespace rondo::video

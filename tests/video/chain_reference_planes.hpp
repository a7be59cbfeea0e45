#pragma once

// Planes of doubles that know where their samples lie, and the reference's operations on one axis of them.

#include <array>
#include <vector>

#include "rondo/video/chain_options.hpp"

namespace rondo::test::reference {

/// Sample `i` covers `step` pixels from `start + i * step`, and lies `site` pixels into them.
struct Axis {
    int pixels = 0;
    int step = 1;
    int start = 0;
    double site = 0;

    int count() const { return (pixels - start + step - 1) / step; }
    /// From the picture's edge, so that the first pixel is at 0.5.
    double position(int sample) const { return start + sample * step + site + 0.5; }
    /// The same samples' places in a window of `size` pixels from `first`, which may be outside.
    Axis window(int first, int size) const;
    Axis mirrored() const { return {pixels, step, pixels - start - count() * step, step - 1 - site}; }

    friend bool operator==(const Axis&, const Axis&) = default;
};

using Grid = std::array<Axis, 2>;

struct Samples {
    explicit Samples(const Grid& axes) : grid(axes), values(axes[0].count() * axes[1].count()) {}

    double& at(int x, int y) { return values[y * grid[0].count() + x]; }
    double at(int x, int y) const { return values[y * grid[0].count() + x]; }

    Grid grid;
    std::vector<double> values;
};

using Edges = video::ResizeEdges;

/// Those of a resize.
Edges edges_of(const video::ResizeOptions& options);

Samples transposed(const Samples& plane);
/// Samples outside the plane get `fill`.
Samples windowed(const Samples& plane, int axis, int first, int size, double fill = 0);
Samples flipped(const Samples& plane, int axis);
Samples blurred(const Samples& plane, int axis, double sigma, int radius);
Samples resampled(const Samples& plane, int axis, const Axis& to, const video::ResizeOptions& options, Edges edges);

/// One colour of a Bayer mosaic whose first red sample is at `red`, by the tables of Malvar, He and Cutler.
Samples demosaiced(const Samples& mosaic, const std::array<unsigned, 2>& red, int colour);

}  // namespace rondo::test::reference

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "video/chain/geometry.hpp"

namespace rondo::video::fusion {

/// Each output sample of an axis as a weighted sum of `taps` neighbouring source samples, all within the source.
struct TapTable {
    std::size_t taps = 0;
    /// For each output sample, its first tap. They only rise or only fall.
    std::vector<std::int32_t> first;
    /// Every sample's first four weights, then every sample's next four, and so on.
    std::vector<std::array<float, 4>> weights;

    float& weight(std::size_t sample, std::size_t tap) { return weights[tap / 4 * first.size() + sample][tap % 4]; }
};

/// All that `path` does to a plane, worked out in double precision.
TapTable tap_table(const AxisPath& path, const Sampling& source, const Sampling& target);

/// The output samples that cover any of the picture. The others are a letterbox's bars.
AxisCrop picture_samples(const AxisPath& path, const Sampling& target);

}  // namespace rondo::video::fusion

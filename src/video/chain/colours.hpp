#pragma once

// What each pass does to a pixel's values. All but the user's operators is affine, and merges into one map.

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "video/chain/job.hpp"
#include "video/chain/stages.hpp"

namespace rondo::video::fusion {

using Values = std::array<double, most_channels>;

struct Affine {
    /// The last column is the offset.
    std::array<std::array<double, most_channels + 1>, most_channels> rows{};

    static Affine scaling(const Values& scale, const Values& offset = {});

    /// This map, and then `next`.
    Affine then(const Affine& next) const;
    Values operator()(const Values& values) const;
    /// Bit `4 * row + column` for each coefficient that is not zero but for rounding.
    unsigned terms() const;
};

struct ColourProgram {
    /// The first takes the source's channels as stored, and each of the others an operator's result. The last gives
    /// the target's channels, where 1 is the largest integer.
    std::vector<Affine> maps;
    /// These apply to the first map's result, in this order.
    Values fill{};
    std::optional<std::array<Values, 2>> limits;
};

/// One for each pass. The size of `input` plays no part.
std::vector<ColourProgram> colour_programs(std::span<const Stages> passes, const FrameFormat& input);

}  // namespace rondo::video::fusion

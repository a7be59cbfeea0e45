#pragma once

// A chain's stages, and how they fall into passes: one kernel each.

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "rondo/algorithm/op.hpp"
#include "rondo/video/chain_mapping.hpp"
#include "rondo/video/chain_options.hpp"
#include "rondo/video/frame_format.hpp"

namespace rondo::video::fusion {

inline constexpr std::size_t max_blur_radius = 255;

struct Crop {
    Rectangle part;
};

struct Bars {
    std::array<float, 3> fill;
    bool centred;
};

/// With bars, a letterbox.
struct Resize {
    std::size_t width;
    std::size_t height;
    ResizeOptions options;
    std::optional<Bars> bars;

    /// Where a picture of this format lands.
    Rectangle picture(const FrameFormat& input) const;
};

struct Flip {
    std::size_t axis;  ///< 0 for x.
};

struct Transpose {};

struct Blur {
    double sigma;
    std::size_t radius;
};

struct Convert {
    PixelFormat pixels;
    std::optional<Colour> colour;
};

struct Normalise {
    std::array<float, 3> mean;
    std::array<float, 3> deviation;
};

struct Map {
    Op op;
};

struct Stage {
    std::variant<Crop, Resize, Flip, Transpose, Blur, Convert, Normalise, Map> action;

    template <class Action>
    const Action* as() const {
        return std::get_if<Action>(&action);
    }
};

using Stages = std::span<const Stage>;

/// @throws InvalidArgument for a crop outside the frame, or pixels to be made of none.
FrameFormat format_after(Stages stages, FrameFormat format);
/// The same of the pixel format and the colour alone.
FrameFormat colour_after(Stages stages, FrameFormat format);
Mapping mapping_of(Stages stages, FrameFormat format);

/// Cuts before each resize or blur that follows a resize or an operator. Filtering in the same kernel would work their
/// results out again for every tap.
std::vector<Stages> split_into_passes(Stages stages);

/// How a picture waits between passes: as floats in one plane, with no subsampling.
PixelInfo intermediate_pixels(PixelFormat format);

}  // namespace rondo::video::fusion

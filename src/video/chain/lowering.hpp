#pragma once

// Takes a picture through a chain's stages, and collects their steps.

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "video/chain/steps.hpp"

namespace rondo::detail {
class ChainStage;
}  // namespace rondo::detail

namespace rondo::video::fusion {

using Stages = std::span<const std::shared_ptr<const detail::ChainStage>>;

struct LoweredStep {
    Step step;
    FrameFormat before;
};

/// What flips and turns have done since the picture's orientation was last true of it.
struct Turns {
    FrameOrientation due;  ///< That orientation.
    bool mirrored = false;
    int quarters = 0;
};

/// The picture part of the way through a chain. Its values are decoded: see `Chain::map`.
class Lowering {
public:
    /// With a `sketch`, the input's size is made up, so stages refuse no size: the steps serve to compile kernels. With
    /// `region`, the picture is a part of the input, whose size only the device knows.
    enum class Size : std::uint8_t { real, sketch, region };

    /// Lowers every stage. Those of `ending` follow as a chain of their own would, so the others do not see them.
    ///
    /// @throws InvalidArgument or Unsupported if one cannot take the picture.
    Lowering(Stages stages, const FrameFormat& input, Size size = Size::real, Stages ending = {});

    const FrameFormat& input() const { return input_; }
    const std::vector<LoweredStep>& steps() const { return steps_; }
    const Mapping& mapping() const { return mapping_; }
    bool has_real_size() const { return size_ != Size::sketch; }
    /// Whether the picture is a region that no Sample has given a size yet. Until then, steps on pixels work on the
    /// whole input, moves are put off, and other steps are refused.
    bool is_region() const { return size_ == Size::region; }

    /// Adds a step, and does to `format` what `format_after` says.
    void add(Step step);
    /// Clips RGB that comes from integers to black and white, the first time that it is called.
    void clip();
    /// @throws InvalidArgument, naming `stage`, for a picture with no pixels.
    void check_has_pixels(const char* stage) const;

    /// The chain's last pixel format.
    PixelFormat final_pixels() const { return final_pixels_; }
    /// Whether the stage being lowered is the one that decides what light the result has: the last that sets a pixel
    /// format, or the last of those while the values still stand for light.
    bool decides_light() const { return decides_light_; }
    bool sets_final_pixels() const { return sets_final_pixels_; }
    /// Whether the values still stand for light.
    bool has_light() const { return has_light_; }

    /// As it is now. A stage changes what its steps do not.
    FrameFormat format;
    /// The values of black and of white, while `clip` has something to do.
    std::optional<std::array<Values, 2>> black_and_white;
    Turns turns;
    /// What moves chroma to the output's grid where no Resample does.
    Filter chroma_filter;

private:
    void lower(Stages stages);
    void add_to_region(Step step, const FrameFormat& before);

    FrameFormat input_;
    Size size_;
    std::vector<LoweredStep> steps_;
    Mapping mapping_;
    PixelFormat final_pixels_;
    RegionOptions region_options_;
    /// What their fill must go through, since it comes before the stages that end light.
    Affine fill_map_ = Affine::identity();
    const detail::ChainStage* stage_ = nullptr;
    bool decides_light_ = false;
    bool sets_final_pixels_ = false;
    bool has_light_ = true;
};

/// A mosaic's picture is RGB.
PixelFormat picture_pixels(PixelFormat stored);

}  // namespace rondo::video::fusion

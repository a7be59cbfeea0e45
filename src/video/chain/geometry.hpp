#pragma once

// What a pass does to each axis of its source. The two axes never mix, so each becomes a table of its own.

#include <array>
#include <cstddef>
#include <variant>
#include <vector>

#include "video/chain/stages.hpp"

namespace rondo::video::fusion {

struct AxisCrop {
    std::size_t first;
    std::size_t count;
};

struct AxisFlip {};

/// Whether no result takes more than two samples each way, whatever the scale.
inline bool has_two_taps(const ResizeOptions& options) {
    return options.filter == ResizeFilter::nearest || (options.filter == ResizeFilter::bilinear && !options.antialias);
}

/// Steps on the source's own samples; then one resampling onto the output's grid; then a choice of those results.
struct AxisPath {
    /// Starts with nothing done.
    AxisPath(std::size_t pixels, ResizeFilter chroma_filter)
        : source_size(pixels), options{chroma_filter}, resampled_size(pixels), size(pixels) {}

    std::size_t source_size;
    std::vector<std::variant<AxisCrop, AxisFlip, Blur>> steps;

    ResizeOptions options;
    bool resizes = false;  ///< Otherwise the resampling only moves chroma.
    std::size_t resampled_size;

    /// Pixel `p` of the output is the resampled pixel `offset + direction * p`, or a bar where there is none.
    std::ptrdiff_t offset = 0;
    std::ptrdiff_t direction = 1;
    std::size_t size;
};

/// For the source's x and y. `input` must suit the stages, and give a result that is not empty.
std::array<AxisPath, 2> trace_axes(Stages pass, FrameFormat input, ResizeFilter chroma_filter);

/// Where a plane's samples lie along an axis: sample `i` covers `step` pixels from `i * step`, and is at `site` of
/// them.
struct Sampling {
    std::size_t step = 1;
    double site = 0;

    std::size_t count(std::size_t pixels) const { return (pixels + step - 1) / step; }
};

/// Along x and y.
std::array<Sampling, 2> chroma_sampling(const PixelInfo& pixels, ChromaSiting siting);

}  // namespace rondo::video::fusion

#pragma once

// A pass is one kernel. It samples its source onto the grids of its target, computes on the pixels, and stores them.

#include <array>
#include <optional>
#include <variant>
#include <vector>

#include "video/chain/steps.hpp"

namespace rondo::video::fusion {

/// Pixels or samples along one axis.
struct Span {
    std::ptrdiff_t first = 0;
    std::ptrdiff_t end = 0;

    bool empty() const { return end <= first; }
};

/// Along x and y.
using Box = std::array<Span, 2>;

inline Box whole_box(const std::array<std::size_t, 2>& size) {
    return {Span{0, static_cast<std::ptrdiff_t>(size[0])}, Span{0, static_cast<std::ptrdiff_t>(size[1])}};
}

/// What a pass reads or writes: a frame, or floats in scratch memory.
struct Surface {
    PixelInfo pixels;
    std::array<std::size_t, 2> size{};
    ChromaSiting siting{};
    Fields fields{};

    /// The pixels that a sample of luma (0) or chroma (1) covers along an axis.
    std::size_t step(std::size_t kind, std::size_t axis) const {
        return std::size_t{1} << kind * (axis == 0 ? pixels.chroma_shift_x : pixels.chroma_shift_y);
    }
    std::size_t samples(std::size_t kind, std::size_t axis) const {
        return (size[axis] + step(kind, axis) - 1) / step(kind, axis);
    }
    /// Those of a mosaic are R, G and B.
    std::size_t channels() const { return pixels.model == ColourModel::bayer ? 3 : pixels.component_count; }
};

/// Replaces what lies outside the picture.
struct Fill {
    Values colour;
};

/// Blends in the fill where a Sample has found less than the whole of its filter, and lays a RegionFit's bars.
struct Cover {
    Values fill;
    Values bars;
    bool weighs = false;  ///< By the picture's alpha.
};

struct PixelStep {
    std::variant<Affine, Fill, Cover, Compute, Operator> action;
    /// The picture's size at this step, and where it lies in the target.
    std::array<std::size_t, 2> size{};
    Mapping mapping{};
};

struct Pass {
    Surface source;
    Surface target;
    /// From the source to the target.
    Mapping mapping;
    bool has_window = false;

    /// First this, which sees the `smoothed` pixels of the source.
    std::optional<Smooth> smooth;
    Box smoothed;
    /// Then this, which sees the `filtered` ones. Without `scales` it only moves chroma.
    Filter filter;
    Box filtered;
    bool scales = false;
    FieldRule field_rule = FieldRule::in_place;
    /// The picture's fields at the filter, and for each of the source's axes whether it is mirrored there.
    Fields filtered_fields{};
    std::array<bool, 2> is_mirrored{};

    /// In place of both, this may sample the `filtered` pixels. `mapping` then starts at its result.
    std::optional<Sample> sample{};
    bool sample_swaps_axes = false;  ///< Whether its input is the source transposed.
    double sample_aspect = 1;        ///< The width of its input's pixels over their height.

    /// Whether the filters weigh colour by alpha, and the value of opaque in the source.
    bool weighs = false;
    double opaque = 1;
    /// Whether the source is also sampled without `smooth`, for the first Compute.
    bool has_second_source = false;

    /// The first is an Affine, which a second source goes through as well.
    std::vector<PixelStep> steps;
    /// Whether no step changes what the samples mean, so that the target is coded as the source is.
    bool keeps_coding = false;
};

/// The map of its Sample, if that is on the device. It is the kernel's first table.
std::optional<Buffer<const float>> table_of_sample(const Pass& pass);

/// The pixels that a rectangle touches once it is mapped.
Box mapped(const Box& box, const Mapping& mapping);

}  // namespace rondo::video::fusion

#pragma once

// All that a pass's kernel is compiled for. It follows from the stages and the input's pixel format, never from a size,
// a pitch or a colour.

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "rondo/kernel.hpp"
#include "video/chain/stages.hpp"

namespace rondo::video::fusion {

/// How a class of device runs the kernels. Every shape gives the same bytes.
struct Shape {
    std::size_t lanes;  ///< A group has `lanes * lines` work-items.
    std::size_t lines;
    bool moves_words;  ///< Otherwise the compiler is left to merge the accesses to samples.
    /// The allocations that one launch of a batch can take.
    std::size_t slots;
    /// The most that a kernel's arguments may take.
    std::size_t argument_bytes;
    /// The groups that the device runs at once.
    std::size_t resident_groups;

    static Shape of(const DeviceInfo& info);
    /// The nearest shape whose groups have at most `group_size` work-items.
    Shape within(std::size_t group_size) const;
};

/// How a kernel makes a tile; see the files of these names. `filter` can do anything, and the others are quicker.
enum class Method : std::uint8_t { runs, blur, gather, filter };

struct Structure {
    Stages stages;
    ResizeFilter chroma_filter{};
    PixelInfo source;
    PixelInfo target;

    Method method = Method::runs;
    std::size_t blur_radius = 0;  ///< For Method::blur.
    bool transposes = false;
    bool has_bars = false;
    bool clips = false;
    bool has_float_input = false;  ///< The chain's own input, which may then hold infinities.
    /// For each map of its ColourProgram, the terms that any colour can give it.
    std::vector<unsigned> terms;
    /// For each grid of the target, a bit for each channel of the source that it needs.
    std::array<unsigned, 2> needs{};
    /// Its operators' part of the chain's parameters.
    std::size_t first_parameter = 0;
    std::size_t parameter_count = 0;

    std::size_t lines(const Shape& shape) const { return method == Method::blur ? 1 : shape.lines; }
    std::size_t grid_count() const { return target.chroma_shift_x > 0 ? 2 : 1; }
    /// The samples of one pixel in a plane of the source.
    std::size_t step_of(std::size_t plane) const {
        return plane + 1 == source.plane_count ? source.component_count - plane : 1;
    }
    /// 1 for subsampled chroma.
    std::size_t filter_of(std::size_t plane) const { return plane > 0 && source.chroma_shift_x > 0 ? 1 : 0; }
    bool needs_plane(std::size_t grid, std::size_t plane) const {
        return (needs[grid] >> plane & ((1U << step_of(plane)) - 1)) != 0;
    }
};

std::vector<Structure> structures_of(std::span<const Stages> passes, PixelFormat input, ResizeFilter chroma_filter);

enum class Launch : std::uint8_t { one_frame, batch };

struct ShapedKernel {
    Kernel kernel;
    Shape shape;
};

/// For `shape`, or a smaller one where the kernel cannot have that. From the device's cache after the first time.
///
/// @throws CompileError that quotes the operator at fault.
ShapedKernel build_kernel(const Device& device, const Structure& structure, Shape shape, Launch launch);

}  // namespace rondo::video::fusion

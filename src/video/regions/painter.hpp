#pragma once

// Launches kernels/video/regions/paint.cl. The structs are those of its shapes.cl.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "rondo/video/draw.hpp"

namespace rondo::video {

struct Label {
    std::uint32_t first_glyph = 0;
    std::uint16_t glyph_count = 0;
    std::uint16_t is_in_atlas = 0;
    std::int32_t width = 0;
    std::int32_t height = 0;
};

struct Glyph {
    std::uint32_t first_byte = 0;
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::uint16_t width = 0;
    std::uint16_t height = 0;
};

/// Texts, ready to be drawn by work on one queue.
struct Lettering {
    std::vector<Label> labels;
    std::vector<Glyph> glyphs;
    Buffer<const std::uint8_t> atlas;
};

/// The shapes of one call. What their kind has no use for stays as it is.
struct Painting {
    enum class Kind : std::uint8_t { boxes, lines, float_masks, byte_masks, copies };

    Kind kind;
    const RegionList& items;
    std::span<const Rgba> colours{};
    Buffer<const std::uint32_t> classes{};
    float thickness = 0;
    float fill_opacity = 0;

    Lettering lettering{};
    /// With it, an item is the corner of a text, and `colours` are its background.
    std::optional<Rgba> text_colour{};

    /// Masks, or the memory of the frame that is copied.
    Buffer<const std::uint8_t> source{};
    std::array<std::size_t, 2> mask_size{};
    float threshold = 0;
};

/// @throws InvalidArgument, naming `action`, for frames that cannot be painted, or regions that cannot be read.
void check_canvases(const char* action, const Queue& queue, WritableFrameList frames, const RegionList& regions);
/// False where the host can tell that no item is for this frame.
bool may_touch(const RegionList& items, std::size_t index, const DeviceFrame& frame);

/// After `check_canvases`. Nothing is queued if a colour cannot be converted.
void paint(const Queue& queue, WritableFrameList frames, const Painting& painting);
/// From a frame of the same format, that lies in `memory` as `layout` says, wherever a region of frame `index` touches.
void copy_regions(const Queue& queue, const Buffer<const std::uint8_t>& memory, const FrameLayout& layout,
                  const DeviceFrame& frame, std::size_t index, const RegionList& regions);

}  // namespace rondo::video

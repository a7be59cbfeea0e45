#pragma once

// Draws straight onto frames of any format but a mosaic. Later shapes lie on top of earlier ones. A shape that is
// empty, not finite, outside its frame or in no frame is left out. No call waits, and a refused one throws
// InvalidArgument.

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "rondo/queue.hpp"
#include "rondo/video/font.hpp"
#include "rondo/video/frame_list.hpp"
#include "rondo/video/region.hpp"

namespace rondo::video {

/// In SDR, where 1 is white and opaque. It is converted to each frame's colours.
struct Rgba {
    float red = 0;
    float green = 0;
    float blue = 0;
    float alpha = 1;
};

struct BoxOptions {
    Rgba colour{0, 1, 0};
    /// In pixels, inwards from the box's edge; rounded, but to no less than 1. With 0 there is no outline.
    float thickness = 2;
    /// Of the same colour, within the outline.
    float fill_opacity = 0;
    /// In place of `colour`, one for each class. They repeat.
    std::span<const Rgba> palette{};
    /// UTF-8 for each class, in black or white on its colour, above all the boxes. A class past the last has none.
    std::span<const std::string> labels{};
    std::optional<Font> font{};
    /// One for each box. Without them, a box's class is its index.
    Buffer<const std::uint32_t> classes{};
};

/// Their edges are rounded to whole pixels.
RONDO_API void draw_boxes(const Queue& queue, WritableFrameList frames, const RegionList& regions,
                          const BoxOptions& options = {});

/// Its ends are in the frame's pixels, where the first one's centre is (0.5, 0.5). If they are equal, it is a dot.
struct Line {
    std::uint32_t frame = 0;
    float from_x = 0;
    float from_y = 0;
    float to_x = 0;
    float to_y = 0;
};

/// As for boxes, but the thickness is not rounded.
struct LineOptions {
    Rgba colour{0, 1, 0};
    float thickness = 2;
    std::span<const Rgba> palette{};
    Buffer<const std::uint32_t> classes{};
};

/// With round ends and smooth edges.
RONDO_API void draw_lines(const Queue& queue, WritableFrameList frames, std::span<const Line> lines,
                          const LineOptions& options = {});
RONDO_API void draw_lines(const Queue& queue, WritableFrameList frames, const Buffer<const Line>& lines,
                          const LineOptions& options = {});
inline void draw_lines(const Queue& queue, WritableFrameList frames, std::initializer_list<Line> lines,
                       const LineOptions& options = {}) {
    draw_lines(queue, frames, std::span(lines), options);
}

struct MaskOptions {
    Rgba colour{0, 1, 0, 0.5F};
    /// A pixel is painted where the mask is above it. A byte counts as 1 unless it is 0.
    float threshold = 0.5F;
    std::span<const Rgba> palette{};
    Buffer<const std::uint32_t> classes{};
};

/// `masks` has one of `width` by `height` for each region, row by row. Each is stretched over its region, bilinearly.
RONDO_API void draw_masks(const Queue& queue, WritableFrameList frames, const RegionList& regions,
                          const Buffer<const float>& masks, std::size_t width, std::size_t height,
                          const MaskOptions& options = {});
RONDO_API void draw_masks(const Queue& queue, WritableFrameList frames, const RegionList& regions,
                          const Buffer<const std::uint8_t>& masks, std::size_t width, std::size_t height,
                          const MaskOptions& options = {});

struct TextOptions {
    /// Of the top left corner of its box, in pixels of the frame as its orientation shows it.
    std::ptrdiff_t x = 0;
    std::ptrdiff_t y = 0;
    Rgba colour{1, 1, 1};
    Rgba background{0, 0, 0, 0};
};

/// `text` is UTF-8 in any direction, and may have several lines. Bytes that are not UTF-8 are drawn as U+FFFD.
RONDO_API void draw_text(const Queue& queue, const DeviceFrame& frame, const Font& font, std::string_view text,
                         const TextOptions& options = {});

}  // namespace rondo::video

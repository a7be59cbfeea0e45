#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "rondo/video/colour.hpp"
#include "rondo/video/pixel_format.hpp"
#include "rondo/video/presentation.hpp"

namespace rondo::video {

/// The length of the arrays that hold a frame's planes. A format's own number is its `plane_count`.
inline constexpr std::size_t max_planes = 4;
/// The largest width or height.
inline constexpr std::size_t max_frame_side = 65536;

/// What a frame holds, wherever it lies, and all that is needed to show it.
///
/// Where a call needs two formats to agree, an unspecified part matches any value. `==` is exact.
struct RONDO_API FrameFormat {
    PixelFormat pixels = PixelFormat::yuv420p;
    std::size_t width = 0;
    std::size_t height = 0;
    Colour colour{};
    Fields fields = Fields::unspecified;
    PixelAspect pixel_aspect{};
    FrameOrientation orientation{};

    std::size_t plane_count() const { return pixel_info(pixels).plane_count; }
    /// In pixels of the plane. Chroma rounds up.
    std::size_t plane_width(std::size_t plane) const;
    std::size_t plane_height(std::size_t plane) const;
    std::size_t row_bytes(std::size_t plane) const;
    /// In samples of a component.
    std::size_t component_width(std::size_t component) const;
    std::size_t component_height(std::size_t component) const;
    bool empty() const { return width == 0 || height == 0; }

    friend bool operator==(const FrameFormat&, const FrameFormat&) = default;
};

/// "1920x1080 nv12 (bt709, limited, left)", with only the parts that the pixel format has and that are specified.
RONDO_API std::string to_string(const FrameFormat& format);

/// A part of a frame, in pixels from its top left.
struct Rectangle {
    std::size_t x = 0;
    std::size_t y = 0;
    std::size_t width = 0;
    std::size_t height = 0;

    friend bool operator==(const Rectangle&, const Rectangle&) = default;
};

struct PlaneLayout {
    std::size_t offset = 0;    ///< Of the plane's lowest byte.
    std::ptrdiff_t pitch = 0;  ///< As a Plane's.

    friend bool operator==(const PlaneLayout&, const PlaneLayout&) = default;
};

/// Where the planes of a frame lie in one piece of memory, in bytes.
struct RONDO_API FrameLayout {
    FrameFormat format;
    std::array<PlaneLayout, max_planes> planes{};

    /// Rows and planes with nothing between them, as in a raw file or a tensor.
    static FrameLayout packed(const FrameFormat& format) { return aligned(format, 1); }
    /// Every row on a multiple of `alignment`, a power of two. The default is the one that kernels are fastest with.
    static FrameLayout aligned(const FrameFormat& format, std::size_t alignment = 64);

    /// The memory that it needs: up to the last sample.
    std::size_t size_bytes() const;

    friend bool operator==(const FrameLayout&, const FrameLayout&) = default;
};

}  // namespace rondo::video

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "rondo/export.hpp"

namespace rondo::video {

/// How a frame's samples lie in its planes. Samples wider than a byte are in the host's byte order.
enum class PixelFormat : std::uint8_t {
    // Planes of Y, U and V. Ten bits are the low ones of sixteen.
    yuv420p,
    yuv422p,
    yuv444p,
    yuv411p,
    yuv420p10,
    yuv422p10,
    yuv444p10,
    yuv420p16,
    yuv422p16,
    yuv444p16,
    // 4:2:0, as a plane of Y and a plane of U, V pairs. P010's ten bits are the high ones of sixteen.
    nv12,
    p010,
    p016,
    // Y alone.
    grey,
    grey10,
    grey16,
    // One plane, a byte for each component.
    rgb,
    bgr,
    rgba,
    bgra,
    // Planes of R, G and B, where 0 is black and 1 is white.
    rgb_planar_float,
    rgb_planar_half,
};

enum class ColourModel : std::uint8_t { yuv, grey, rgb };

enum class SampleType : std::uint8_t { uint8, uint16, float16, float32 };

/// Where one component lies: sample `offset + x * step` of a row of `plane`.
struct Component {
    unsigned plane = 0;
    unsigned offset = 0;
    unsigned step = 1;
};

struct PixelInfo {
    PixelFormat format{};
    std::string_view name;
    ColourModel model{};
    SampleType sample{};
    unsigned sample_bytes = 1;
    unsigned bits = 8;   ///< Those of a sample that hold its value.
    unsigned shift = 0;  ///< The unused bits below them.
    /// A chroma sample covers `1 << chroma_shift_x` by `1 << chroma_shift_y` pixels.
    unsigned chroma_shift_x = 0;
    unsigned chroma_shift_y = 0;
    unsigned plane_count = 1;
    unsigned component_count = 1;
    /// Y, U, V or R, G, B, A.
    std::array<Component, 4> components{};
};

/// @throws InvalidArgument for a value that is no PixelFormat.
RONDO_API const PixelInfo& pixel_info(PixelFormat format);
RONDO_API std::span<const PixelInfo> pixel_formats();
/// The format of that name, in any letter case.
///
/// @throws InvalidArgument, listing the names.
RONDO_API PixelFormat pixel_format_named(std::string_view name);

}  // namespace rondo::video

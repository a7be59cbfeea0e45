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
    // The same in bytes.
    rgb_planar,
    // One plane: R, G, B and a byte of no meaning; 16-bit R, G, B; 16-bit R, G, B, A.
    rgbx,
    bgrx,
    rgb48,
    rgba64,
    // 4:2:2 in one plane, four bytes for two pixels. An odd width takes a whole pair.
    yuyv,
    uyvy,
    // A plane of Y and a plane of pairs: 4:2:0 with V first, and 4:2:2 as NV12 and P010 are.
    nv21,
    nv16,
    p210,
    // Twelve bits, the low ones of sixteen.
    yuv420p12,
    yuv422p12,
    yuv444p12,
    grey12,
    // Planes of Y, U, V and alpha.
    yuva420p,
    yuva422p,
    yuva444p,
    yuva420p10,
    yuva422p10,
    yuva444p10,
    yuva422p12,
    yuva444p12,
    yuva420p16,
    yuva422p16,
    yuva444p16,
    // A sensor's mosaic, named by the colours of its first 2x2 samples, row by row. A Chain reads them and makes none.
    bayer_rggb8,
    bayer_bggr8,
    bayer_grbg8,
    bayer_gbrg8,
    bayer_rggb16,
    bayer_bggr16,
    bayer_grbg16,
    bayer_gbrg16,
};

enum class ColourModel : std::uint8_t { yuv, grey, rgb, bayer };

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
    /// Y, U, V or R, G, B, and then alpha, which is straight and of full range. A mosaic is one component.
    std::array<Component, 4> components{};
    /// The column and row of the red sample in a mosaic's first 2x2.
    std::array<unsigned, 2> red_site{};

    bool has_alpha() const { return component_count == 4; }
    bool has_integers() const { return sample == SampleType::uint8 || sample == SampleType::uint16; }
};

/// @throws InvalidArgument for a value that is no PixelFormat.
RONDO_API const PixelInfo& pixel_info(PixelFormat format);
RONDO_API std::span<const PixelInfo> pixel_formats();
/// The format of that name, Rondo's or FFmpeg's, in any letter case. FFmpeg's `gbrp` and `gbrpf32le` give planar RGB,
/// whose planes are in the order R, G, B.
///
/// @throws InvalidArgument, giving the nearest name and listing all.
RONDO_API PixelFormat pixel_format_named(std::string_view name);

}  // namespace rondo::video

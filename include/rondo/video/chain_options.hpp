#pragma once

#include <array>
#include <cstdint>

namespace rondo::video {

enum class ResizeFilter : std::uint8_t {
    nearest,
    bilinear,
    bicubic,  ///< Catmull-Rom.
    lanczos,  ///< Of three lobes.
    area,     ///< The mean of what a new pixel covers.
};

struct ResizeOptions {
    ResizeFilter filter = ResizeFilter::bilinear;
    /// Widens a bilinear, bicubic or Lanczos filter when shrinking, so that every pixel counts.
    bool antialias = true;
};

struct LetterboxOptions {
    ResizeFilter filter = ResizeFilter::bilinear;
    bool antialias = true;
    /// The R, G and B of the bars, where 1 is white. They are opaque.
    std::array<float, 3> fill{};
    /// Otherwise the picture lies at the top left.
    bool centred = true;
};

}  // namespace rondo::video

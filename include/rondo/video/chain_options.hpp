#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "rondo/video/colour.hpp"

namespace rondo::video {

enum class ResizeFilter : std::uint8_t {
    nearest,
    bilinear,
    bicubic,        ///< Catmull-Rom: Keys's cubic with a = -0.5, as Pillow's.
    lanczos,        ///< Of three lobes.
    area,           ///< The mean of what a new pixel covers.
    bicubic_sharp,  ///< With a = -0.75, as OpenCV's.
};

/// What a filter finds beyond the picture.
enum class ResizeEdges : std::uint8_t {
    mirrored,
    repeated,  ///< As in OpenCV.
    ignored,   ///< Nothing, and the pixels within count for more: as in Pillow and torchvision.
};

struct ResizeOptions {
    ResizeFilter filter = ResizeFilter::bilinear;
    /// Widens a bilinear, bicubic or Lanczos filter when shrinking, so that every pixel counts.
    bool antialias = true;
    /// By default they are mirrored, but repeated for `bilinear` without `antialias`.
    std::optional<ResizeEdges> edges{};
};

struct LetterboxOptions {
    ResizeFilter filter = ResizeFilter::bilinear;
    bool antialias = true;
    /// The R, G and B of the bars in SDR, where 1 is white. They are opaque.
    std::array<float, 3> fill{};
    /// Otherwise the picture lies at the top left.
    bool centred = true;
    std::optional<ResizeEdges> edges{};
};

struct PadOptions {
    /// Of the picture's top left corner. By default it is centred.
    std::optional<std::size_t> x{};
    std::optional<std::size_t> y{};
    /// As a letterbox's.
    std::array<float, 3> fill{};
};

/// What is not named stays as it is, with two exceptions. The last `convert` of a chain that ends in RGB or in 8 bits
/// makes HDR and wide-gamut pictures SDR, with BT.709's primaries and BT.1886. And the matrix follows new primaries.
struct ConvertOptions {
    std::optional<ColourMatrix> matrix{};
    std::optional<ColourRange> range{};
    std::optional<ChromaSiting> siting{};
    Primaries primaries = Primaries::unspecified;
    Transfer transfer = Transfer::unspecified;
    /// For HDR: brighter pictures are tone-mapped down to it.
    float peak_nits = 0;
    /// Names the frame's own transfer, whichever it is, and its primaries unless others are named.
    bool keeps_transfer = false;
};

struct SharpenOptions {
    double sigma = 1;  ///< Of the blur whose difference from the picture is added.
};

/// Luma becomes `(contrast * (y - 0.5) + 0.5 + brightness) ^ (1 / gamma)`, and chroma is multiplied by `saturation`.
struct AdjustOptions {
    float brightness = 0;
    float contrast = 1;
    float saturation = 1;
    float gamma = 1;
};

/// The light that a table's results are in. Unspecified, it is that of the picture before.
struct LutOptions {
    Primaries primaries = Primaries::unspecified;
    Transfer transfer = Transfer::unspecified;
};

/// What a warp finds beyond the picture, for a row `abcd`.
enum class Border : std::uint8_t {
    filled,             ///< The fill, as OpenCV's `BORDER_CONSTANT`.
    repeated,           ///< `aa|abcd|dd`, as `BORDER_REPLICATE`.
    mirrored,           ///< `ba|abcd|dc`, as `BORDER_REFLECT`.
    mirrored_on_pixel,  ///< `cb|abcd|cb`, as `BORDER_REFLECT_101`.
    wrapped,            ///< `cd|abcd|ab`, as `BORDER_WRAP`.
};

struct WarpOptions {
    /// Any but `area`. None widens. OpenCV's `INTER_CUBIC` is `bicubic_sharp`.
    ResizeFilter filter = ResizeFilter::bilinear;
    Border border = Border::filled;
    /// R, G and B in SDR, where 1 is white.
    std::array<float, 3> fill{};
    /// For a picture with alpha.
    float fill_alpha = 0;
};

/// The first four are as a warp's.
struct RemapOptions {
    ResizeFilter filter = ResizeFilter::bilinear;
    Border border = Border::filled;
    std::array<float, 3> fill{};
    float fill_alpha = 0;
    /// The coordinates are displacements from each pixel's own, as optical flow gives them.
    bool relative = false;
};

struct OverlayOptions {
    /// Of its top left corner, in pixels; it may lie partly or wholly outside.
    std::ptrdiff_t x = 0;
    std::ptrdiff_t y = 0;
    float opacity = 1;
};

struct RegionOptions {
    /// R, G and B of what a region has outside its frame, and of the slot of one that shows nothing. By default it is
    /// the fill of the stage that gives the regions their size, or black.
    std::optional<std::array<float, 3>> fill{};
    /// Lets filters see the frame around a region, as torchvision's `roi_align` does. Otherwise it is a crop.
    bool reads_around = false;
};

}  // namespace rondo::video

#pragma once

#include <cstdint>

namespace rondo::video {

/// How Y, U and V are made from R, G and B.
enum class ColourMatrix : std::uint8_t {
    bt601,
    bt709,
    bt2020,  ///< That of non-constant luminance.
    ycgco,
    // A Chain filters frames of these, but refuses to convert them to RGB or to another matrix.
    bt2020_constant_luminance,
    ictcp,
    other,
};

/// Limited puts black and white at 16 and 235, and chroma from 16 to 240, times 2^(bits - 8).
enum class ColourRange : std::uint8_t { limited, full };

/// Where a chroma sample lies among the pixels that it covers.
enum class ChromaSiting : std::uint8_t {
    left,  ///< On the first column, half-way down: H.264, HEVC and MPEG-2.
    centre,
    top_left,
    top,
    bottom_left,
    bottom,
};

/// Which colours R, G and B are.
enum class Primaries : std::uint8_t { unspecified, bt709, bt601_525, bt601_625, bt2020, dci_p3, display_p3 };

/// How R, G and B become light. With `linear`, 1 is `reference_white_nits`.
enum class Transfer : std::uint8_t { unspecified, bt1886, srgb, linear, gamma22, gamma28, pq, hlg };

/// The light of SDR's white within an HDR picture, after ITU-R BT.2408.
inline constexpr float reference_white_nits = 203;
inline constexpr float max_peak_nits = 10000;

/// What a frame's samples mean. RGB is always of full range: its matrix, range and siting are only what a Chain
/// converts it to unless told others.
struct Colour {
    ColourMatrix matrix = ColourMatrix::bt709;
    ColourRange range = ColourRange::limited;
    ChromaSiting siting = ChromaSiting::left;
    Primaries primaries = Primaries::unspecified;
    Transfer transfer = Transfer::unspecified;
    /// The brightest light in the video; 0 if unknown, which for PQ and HLG counts as 1,000.
    float peak_nits = 0;

    friend bool operator==(const Colour&, const Colour&) = default;
};

}  // namespace rondo::video

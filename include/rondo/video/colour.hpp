#pragma once

#include <cstdint>

namespace rondo::video {

/// How Y, U and V are made from R, G and B. BT.2020's is the one of non-constant luminance.
enum class ColourMatrix : std::uint8_t { bt601, bt709, bt2020 };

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

/// What a frame's samples mean. RGB is always of full range: its colour is only what a Chain converts it to unless told
/// another.
struct Colour {
    ColourMatrix matrix = ColourMatrix::bt709;
    ColourRange range = ColourRange::limited;
    ChromaSiting siting = ChromaSiting::left;

    friend bool operator==(const Colour&, const Colour&) = default;
};

}  // namespace rondo::video

#pragma once

// A Chain's stages in double precision, one after another on whole planes.

#include <array>
#include <functional>
#include <optional>
#include <variant>
#include <vector>

#include "rondo/video/chain.hpp"

namespace rondo::test::reference {

using Pixel = std::array<double, 4>;

struct Resize {
    std::size_t width;
    std::size_t height;
    video::ResizeOptions options{};
};

struct Letterbox {
    std::size_t width;
    std::size_t height;
    video::LetterboxOptions options{};
};

struct Flip {
    bool horizontally;
};

struct Turn {
    int quarters;
};

struct Blur {
    double sigma;
    std::size_t radius;
};

struct Convert {
    video::PixelFormat pixels;
    std::optional<video::Colour> colour{};
};

struct Normalise {
    std::array<float, 3> mean;
    std::array<float, 3> deviation;
};

struct Pad {
    std::size_t width;
    std::size_t height;
    video::PadOptions options{};
};

struct Sharpen {
    double amount;
    double sigma;
};

struct Map {
    Op op;
    std::function<Pixel(Pixel x, video::Point position, video::Point frame_size)> on_host;
};

using Stage = std::variant<video::Rectangle, Resize, Letterbox, Flip, Turn, Blur, Convert, Normalise, Map, Pad, Sharpen,
                           video::AdjustOptions>;

video::Chain then(const video::Chain& chain, const Stage& stage);

struct Recipe {
    std::vector<Stage> stages;
    video::ResizeFilter chroma_filter = video::ResizeFilter::bilinear;

    video::Chain chain() const;
};

/// The samples of a packed frame in the order of memory, with no unused low bits.
std::vector<double> samples_of(const video::FrameFormat& format, const std::vector<std::uint8_t>& bytes);

/// What the recipe makes of a packed frame, in the same form. Integer samples are clipped but not rounded.
std::vector<double> run(const Recipe& recipe, const video::FrameFormat& format, const std::vector<std::uint8_t>& bytes);

}  // namespace rondo::test::reference

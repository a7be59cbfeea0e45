#pragma once

#include <random>

#include "video/chain_support.hpp"

namespace rondo::test {

/// Random formats and stages. It draws from the generator itself, so that the cases are the same with every standard
/// library.
class Dice {
public:
    /// The indices of reference::Stage.
    enum Kind : std::uint8_t {
        crop,
        resize,
        letterbox,
        flip,
        turn,
        blur,
        convert,
        normalise,
        map,
        pad,
        sharpen,
        adjust,
        kinds
    };

    explicit Dice(std::uint32_t seed) : random_(seed) {}

    std::size_t below(std::size_t limit) { return random_() % limit; }
    float fraction() { return static_cast<float>(below(1000)) / 1000; }
    std::array<float, 3> fill() { return {fraction(), fraction(), fraction()}; }
    /// Often tiny, and sometimes wider than a tile.
    std::size_t side(std::size_t most) { return 1 + below(below(4) == 0 ? 4 : most); }

    video::ResizeOptions resize_options() {
        video::ResizeOptions options{static_cast<video::ResizeFilter>(below(6)), below(3) != 0};
        if (below(3) == 0) options.edges = static_cast<video::ResizeEdges>(below(3));
        return options;
    }

    video::PixelFormat pixels() { return video::pixel_formats()[below(video::pixel_formats().size())].format; }

    /// One that a chain can make.
    video::PixelFormat result_pixels() {
        const video::PixelFormat drawn = pixels();
        return pixel_info(drawn).model != video::ColourModel::bayer ? drawn : result_pixels();
    }

    video::Colour colour() {
        return {static_cast<video::ColourMatrix>(below(3)), static_cast<video::ColourRange>(below(2)),
                static_cast<video::ChromaSiting>(below(6))};
    }

    video::FrameFormat format(video::PixelFormat pixels) { return {pixels, side(300), side(40), colour()}; }

    /// For a picture of `format`.
    reference::Stage stage(std::size_t kind, const video::FrameFormat& format, video::PixelFormat converted = {}) {
        using namespace reference;
        switch (kind) {
            case crop: {
                const std::size_t x = below(format.width);
                const std::size_t y = below(format.height);
                return video::Rectangle{x, y, 1 + below(format.width - x), 1 + below(format.height - y)};
            }
            case resize:
                return Resize{side(300), side(40), resize_options()};
            case letterbox: {
                const auto [filter, antialias, edges] = resize_options();
                return Letterbox{side(150), side(60), {filter, antialias, fill(), below(3) != 0, edges}};
            }
            case flip:
                return Flip{below(2) == 0};
            case turn:
                return Turn{below(2) == 0 ? 1 : -1};
            case blur:
                return Blur{0.5 + 3 * fraction(), 1 + below(8)};
            case convert:
                return Convert{converted, colour()};
            case normalise:
                return Normalise{{fraction() / 4, fraction() / 4, -fraction() / 4},
                                 {0.5F + fraction(), 1, -0.5F - fraction()}};
            case map:
                return vignette(0.5F + fraction() / 2);
            case pad: {
                const std::size_t x = below(40);
                const std::size_t y = below(12);
                return Pad{x + format.width + below(9), y + format.height + below(9), {x, y, fill()}};
            }
            case sharpen:
                return Sharpen{fraction(), 0.3 + fraction()};
            default:
                return video::AdjustOptions{fraction() / 4, 0.5F + fraction(), 2 * fraction(), 0.5F + fraction() / 2};
        }
    }

private:
    std::mt19937 random_;
};

}  // namespace rondo::test

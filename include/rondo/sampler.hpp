#pragma once

#include <cstdint>

namespace rondo {

/// What a read outside an image gives. `repeat` and `mirrored_repeat` need normalised coordinates.
enum class Addressing : std::uint8_t {
    none,  ///< The kernel stays inside.
    clamp_to_edge,
    clamp,  ///< The border colour: zeros, with an alpha of 1 where the image has no alpha.
    repeat,
    mirrored_repeat,
};

enum class Filter : std::uint8_t { nearest, linear };

enum class Coordinates : std::uint8_t { texels, normalised };

/// The argument for a `sampler_t` parameter.
struct Sampler {
    Filter filter = Filter::nearest;
    Addressing addressing = Addressing::clamp_to_edge;
    Coordinates coordinates = Coordinates::texels;

    friend bool operator==(const Sampler&, const Sampler&) = default;
};

}  // namespace rondo

#pragma once

// The steps that take a picture from one light to another.

#include <array>

#include "video/chain/lowering.hpp"

namespace rondo::video::fusion {

/// A Colour's light, with what is unspecified at what it counts as.
struct Light {
    explicit Light(const Colour& colour);

    /// Whether it can be brighter than SDR's white.
    bool is_hdr() const {
        return peak_nits > reference_white_nits || transfer == Transfer::pq || transfer == Transfer::hlg;
    }
    bool is_wide() const { return primaries >= Primaries::bt2020; }

    Primaries primaries;
    Transfer transfer;
    double peak_nits;
};

/// The brightest light that a transfer can hold.
double most_nits(Transfer transfer);
/// The one that is used with them.
ColourMatrix matrix_for(Primaries primaries);

/// Adds the steps from R, G and B in one light to those in another. Unless `to` is unbounded, as linear floats are,
/// colours outside its gamut lose saturation, and light above its peak is tone-mapped.
void change_light(Lowering& picture, const Light& from, const Light& to, bool is_unbounded);

/// What makes a picture of one colour fit into one of another. Between SDR pictures it leaves the light alone.
ConvertOptions conversion_to(const Colour& from, const Colour& to);

/// The values of an opaque SDR colour in a picture of `format`.
Values sdr_colour_in(const FrameFormat& format, const std::array<float, 3>& rgb);

}  // namespace rondo::video::fusion

#pragma once

#include <array>

#include "rondo/video/colour.hpp"
#include "video/chain/affine.hpp"

namespace rondo::video::fusion {

// The primaries must be specified.

/// From linear R, G and B to the same colours in other primaries. White stays white.
Affine between_primaries(Primaries from, Primaries to);
/// The shares of R, G and B in luminance.
std::array<double, 3> luminance_shares(Primaries primaries);

}  // namespace rondo::video::fusion

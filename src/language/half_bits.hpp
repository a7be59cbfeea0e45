#pragma once

// IEEE 754 16-bit floats, for the constants of a source and for rondo::half.

#include <cstdint>

namespace rondo::language {

/// Rounds to nearest, ties to even, in any rounding mode.
std::uint16_t to_half_bits(double value);
float from_half_bits(std::uint16_t bits);

}  // namespace rondo::language

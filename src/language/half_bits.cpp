#include "language/half_bits.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rondo::language {
namespace {

constexpr int half_fraction_bits = 10;
constexpr int half_min_exponent = -14;
constexpr unsigned half_sign = 0x8000;
constexpr unsigned half_infinity = 0x7C00;
constexpr unsigned half_quiet_nan = 0x7E00;

unsigned half_magnitude_bits(double magnitude) {
    if (std::isnan(magnitude)) return half_quiet_nan;
    if (magnitude >= 65520.0) return half_infinity;  // halfway from the largest half to 2^16
    const int exponent = magnitude == 0 ? half_min_exponent : std::max(std::ilogb(magnitude), half_min_exponent);
    const double steps = std::ldexp(magnitude, half_fraction_bits - exponent);
    // `remainder` rounds ties to even in any rounding mode. The leading bit, and a carry, add to the exponent.
    const auto rounded = static_cast<unsigned>(steps - std::remainder(steps, 1.0));
    return (static_cast<unsigned>(exponent - half_min_exponent) << half_fraction_bits) + rounded;
}

}  // namespace

std::uint16_t to_half_bits(double value) {
    return static_cast<std::uint16_t>((std::signbit(value) ? half_sign : 0) | half_magnitude_bits(std::abs(value)));
}

float from_half_bits(std::uint16_t bits) {
    const unsigned unsigned_bits = bits & ~half_sign;
    float magnitude = std::numeric_limits<float>::quiet_NaN();
    if (unsigned_bits == half_infinity) {
        magnitude = std::numeric_limits<float>::infinity();
    } else if (unsigned_bits < half_infinity) {
        const int binade = std::max(static_cast<int>(unsigned_bits >> half_fraction_bits) - 1, 0);
        const auto steps = static_cast<float>(unsigned_bits - (binade << half_fraction_bits));
        magnitude = std::ldexp(steps, binade + half_min_exponent - half_fraction_bits);
    }
    return (bits & half_sign) != 0 ? -magnitude : magnitude;
}

}  // namespace rondo::language

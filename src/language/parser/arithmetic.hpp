#pragma once

// The arithmetic of constants, one lane at a time. A lane is held as in Expression::values.

#include <cstdint>
#include <optional>

#include "language/parser/operator.hpp"
#include "language/parser/types.hpp"

namespace rondo::language {

/// `value` rounded to the nearest number of a floating-point type.
std::uint64_t lane_from_real(double value, Scalar scalar);
double lane_to_real(std::uint64_t lane, Scalar scalar);

/// The low bits of `bits`, as a lane of `scalar`.
std::uint64_t lane_from_bits(std::uint64_t bits, Scalar scalar);

bool lane_is_true(std::uint64_t lane, Scalar scalar);

/// C's conversion. A floating-point value outside an integer's range saturates.
std::uint64_t convert_lane(std::uint64_t lane, Scalar from, Scalar to);

/// `left op right`, or `op left`, with 1 for true. Nothing for an integer division by zero.
std::optional<std::uint64_t> compute_lane(Operator op, Scalar scalar, std::uint64_t left, std::uint64_t right);

}  // namespace rondo::language

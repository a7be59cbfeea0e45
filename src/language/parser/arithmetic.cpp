#include "language/parser/arithmetic.hpp"

#include <bit>
#include <cmath>

#include "language/half_bits.hpp"

namespace rondo::language {
namespace {

std::uint64_t integer_from_real(double value, Scalar to) {
    if (std::isnan(value)) return 0;
    const int bits = static_cast<int>(8 * size_of(to)) - (is_signed(to) ? 1 : 0);
    const std::uint64_t largest = ~std::uint64_t{0} >> (64 - bits);
    if (value >= std::ldexp(1.0, bits)) return largest;
    if (value >= 0) return static_cast<std::uint64_t>(value);
    if (!is_signed(to)) return 0;
    return value <= -std::ldexp(1.0, bits) ? ~largest : static_cast<std::uint64_t>(static_cast<std::int64_t>(value));
}

template <class Integer>
std::uint64_t real_from_integer(Integer value, Scalar to) {
    // Going through a double would round a float twice.
    return lane_from_real(to == Scalar::float32 ? static_cast<float>(value) : static_cast<double>(value), to);
}

template <class Number>
bool truth_of(Operator op, Number left, Number right) {
    switch (op) {
        case Operator::less:
            return left < right;
        case Operator::greater:
            return left > right;
        case Operator::less_equal:
            return left <= right;
        case Operator::greater_equal:
            return left >= right;
        case Operator::equal:
            return left == right;
        case Operator::not_equal:
            return left != right;
        case Operator::logical_and:
            return left != 0 && right != 0;
        case Operator::logical_or:
            return left != 0 || right != 0;
        default:
            return left == 0;
    }
}

double compute_real(Operator op, double left, double right) {
    switch (op) {
        case Operator::add:
            return left + right;
        case Operator::subtract:
            return left - right;
        case Operator::multiply:
            return left * right;
        case Operator::divide:
            return left / right;
        default:
            return -left;
    }
}

std::uint64_t compute_integer(Operator op, Scalar scalar, std::uint64_t left, std::uint64_t right) {
    const auto signed_left = static_cast<std::int64_t>(left);
    const auto signed_right = static_cast<std::int64_t>(right);
    const std::uint64_t shift = right & (8 * size_of(scalar) - 1);
    switch (op) {
        case Operator::add:
            return left + right;
        case Operator::subtract:
            return left - right;
        case Operator::multiply:
            return left * right;
        case Operator::divide:
            if (!is_signed(scalar)) return left / right;
            return signed_right == -1 ? 0 - left : static_cast<std::uint64_t>(signed_left / signed_right);
        case Operator::remainder:
            if (!is_signed(scalar)) return left % right;
            return signed_right == -1 ? 0 : static_cast<std::uint64_t>(signed_left % signed_right);
        case Operator::shift_left:
            return left << shift;
        case Operator::shift_right:
            return is_signed(scalar) ? static_cast<std::uint64_t>(signed_left >> shift) : left >> shift;
        case Operator::bit_and:
            return left & right;
        case Operator::bit_or:
            return left | right;
        case Operator::bit_xor:
            return left ^ right;
        case Operator::negate:
            return 0 - left;
        default:
            return ~left;
    }
}

}  // namespace

std::uint64_t lane_from_real(double value, Scalar scalar) {
    if (scalar == Scalar::float16) return to_half_bits(value);
    if (scalar == Scalar::float32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
    return std::bit_cast<std::uint64_t>(value);
}

double lane_to_real(std::uint64_t lane, Scalar scalar) {
    if (scalar == Scalar::float16) return from_half_bits(static_cast<std::uint16_t>(lane));
    if (scalar == Scalar::float32) return std::bit_cast<float>(static_cast<std::uint32_t>(lane));
    return std::bit_cast<double>(lane);
}

std::uint64_t lane_from_bits(std::uint64_t bits, Scalar scalar) {
    const std::size_t unused = 64 - 8 * size_of(scalar);
    if (!is_signed(scalar)) return bits << unused >> unused;
    return static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << unused) >> unused);
}

bool lane_is_true(std::uint64_t lane, Scalar scalar) {
    return is_floating(scalar) ? lane_to_real(lane, scalar) != 0 : lane != 0;
}

std::uint64_t convert_lane(std::uint64_t lane, Scalar from, Scalar to) {
    if (from == to) return lane;
    if (to == Scalar::boolean) return lane_is_true(lane, from) ? 1 : 0;
    if (is_floating(from)) {
        const double value = lane_to_real(lane, from);
        return is_floating(to) ? lane_from_real(value, to) : integer_from_real(value, to);
    }
    if (!is_floating(to)) return lane_from_bits(lane, to);
    return is_signed(from) ? real_from_integer(static_cast<std::int64_t>(lane), to) : real_from_integer(lane, to);
}

std::optional<std::uint64_t> compute_lane(Operator op, Scalar scalar, std::uint64_t left, std::uint64_t right) {
    if (is_floating(scalar)) {
        const double real_left = lane_to_real(left, scalar);
        const double real_right = lane_to_real(right, scalar);
        if (gives_truth(op)) return truth_of(op, real_left, real_right);
        return lane_from_real(compute_real(op, real_left, real_right), scalar);
    }
    if (gives_truth(op)) {
        if (!is_signed(scalar)) return truth_of(op, left, right);
        return truth_of(op, static_cast<std::int64_t>(left), static_cast<std::int64_t>(right));
    }
    if ((op == Operator::divide || op == Operator::remainder) && right == 0) return std::nullopt;
    return lane_from_bits(compute_integer(op, scalar, left, right), scalar);
}

}  // namespace rondo::language

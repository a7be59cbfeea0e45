#pragma once

// The operators of C that compute a value.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace rondo::language {

enum class Operator : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    remainder,
    shift_left,
    shift_right,
    bit_and,
    bit_or,
    bit_xor,
    less,
    greater,
    less_equal,
    greater_equal,
    equal,
    not_equal,
    logical_and,
    logical_or,
    negate,
    complement,
    logical_not,
};

constexpr std::string_view spelling(Operator op) {
    constexpr std::array<std::string_view, 21> names = {"+", "-",  "*",  "/",  "%",  "<<", ">>", "&", "|", "^", "<",
                                                        ">", "<=", ">=", "==", "!=", "&&", "||", "-", "~", "!"};
    return names[static_cast<std::size_t>(op)];
}

/// Whether `op` gives a truth value: 1 or 0 for scalars, -1 or 0 in each lane of a vector.
constexpr bool gives_truth(Operator op) {
    return (op >= Operator::less && op <= Operator::logical_or) || op == Operator::logical_not;
}

struct BinaryOperator {
    Operator op;
    int precedence;  ///< From 1, which binds least.
};

constexpr std::optional<BinaryOperator> binary_operator(std::string_view text) {
    if (text.empty() || std::string_view("|&^=!<>+-*/%").find(text[0]) == std::string_view::npos) return std::nullopt;
    constexpr auto operators = std::to_array<BinaryOperator>({
        {Operator::logical_or, 1},
        {Operator::logical_and, 2},
        {Operator::bit_or, 3},
        {Operator::bit_xor, 4},
        {Operator::bit_and, 5},
        {Operator::equal, 6},
        {Operator::not_equal, 6},
        {Operator::less, 7},
        {Operator::greater, 7},
        {Operator::less_equal, 7},
        {Operator::greater_equal, 7},
        {Operator::shift_left, 8},
        {Operator::shift_right, 8},
        {Operator::add, 9},
        {Operator::subtract, 9},
        {Operator::multiply, 10},
        {Operator::divide, 10},
        {Operator::remainder, 10},
    });
    for (const BinaryOperator& candidate : operators) {
        if (spelling(candidate.op) == text) return candidate;
    }
    return std::nullopt;
}

}  // namespace rondo::language

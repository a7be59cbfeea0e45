#include "language/preprocessor/condition.hpp"

#include <fmt/format.h>

#include <optional>

#include "language/parser/arithmetic.hpp"
#include "language/parser/literals.hpp"
#include "language/preprocessor/limits.hpp"

namespace rondo::language::preprocessor {
namespace {

/// In `#if`, every integer is 64 bits wide.
struct Integer {
    std::uint64_t bits = 0;
    bool is_unsigned = false;
};

/// Nothing for a division by zero.
std::optional<Integer> combine(Operator op, Integer left, Integer right) {
    const bool shifts = op == Operator::shift_left || op == Operator::shift_right;
    const bool is_unsigned = left.is_unsigned || (right.is_unsigned && !shifts);
    const auto bits = compute_lane(op, is_unsigned ? Scalar::uint64 : Scalar::int64, left.bits, right.bits);
    if (!bits) return std::nullopt;
    return Integer{*bits, is_unsigned && !gives_truth(op)};
}

/// Each method takes `live`, which is false within an operand that `&&`, `||` or `?:` passes over.
class ConditionReader {
public:
    ConditionReader(const Source& source, std::span<const Lexeme> expression, Location where)
        : source_(source), rest_(expression), where_(where) {}

    bool read() {
        const Integer value = conditional(true);
        if (!rest_.empty()) fail_at("an operator");
        return value.bits != 0;
    }

private:
    [[noreturn]] void fail_at(std::string_view expected) const {
        const std::string found = rest_.empty() ? "the end of the line" : fmt::format("'{}'", rest_.front().text);
        throw Fault{where_, fmt::format("#if needs {}, but found {}", expected, found)};
    }

    bool accept(std::string_view punctuator) {
        if (rest_.empty() || !rest_.front().is(punctuator)) return false;
        rest_ = rest_.subspan(1);
        return true;
    }

    Integer nested(Integer (ConditionReader::*part)(bool), bool live) {
        if (++depth_ > max_nesting) {
            throw Fault{where_, fmt::format("#if is nested more than {} deep; simplify it", max_nesting)};
        }
        const Integer value = (this->*part)(live);
        --depth_;
        return value;
    }

    Integer conditional(bool live) {
        const Integer test = binary(1, live);
        if (!accept("?")) return test;
        const Integer yes = nested(&ConditionReader::conditional, live && test.bits != 0);
        if (!accept(":")) fail_at("':'");
        const Integer no = nested(&ConditionReader::conditional, live && test.bits == 0);
        return {test.bits != 0 ? yes.bits : no.bits, yes.is_unsigned || no.is_unsigned};
    }

    Integer binary(int lowest, bool live) {
        Integer left = unary(live);
        while (!rest_.empty()) {
            const auto found = binary_operator(rest_.front().text);
            if (!found || found->precedence < lowest) break;
            rest_ = rest_.subspan(1);
            const bool decided = found->op == (left.bits == 0 ? Operator::logical_and : Operator::logical_or);
            const auto result = combine(found->op, left, binary(found->precedence + 1, live && !decided));
            if (live && !result) throw Fault{where_, "#if divides by zero"};
            left = result.value_or(Integer{});
        }
        return left;
    }

    Integer unary(bool live) {
        if (accept("+")) return nested(&ConditionReader::unary, live);
        for (const Operator op : {Operator::negate, Operator::complement, Operator::logical_not}) {
            if (accept(spelling(op))) return combine(op, nested(&ConditionReader::unary, live), {}).value_or(Integer{});
        }
        if (accept("(")) {
            const Integer value = nested(&ConditionReader::conditional, live);
            if (!accept(")")) fail_at("')'");
            return value;
        }
        const Integer value = operand();
        rest_ = rest_.subspan(1);
        return value;
    }

    Integer operand() const {
        if (rest_.empty()) fail_at("an integer");
        const Lexeme& lexeme = rest_.front();
        if (lexeme.kind == TokenKind::identifier) return {lexeme.text == "true" ? 1U : 0U};
        if (lexeme.kind == TokenKind::character) return {read_character_literal(source_, lexeme).lane};
        if (lexeme.kind != TokenKind::number) fail_at("an integer");
        const NumberLiteral number = read_number_literal(source_, lexeme);
        if (is_floating(number.scalar)) fail_at("an integer");
        return {number.lane, number.scalar == Scalar::uint64 || lexeme.text.find_first_of("uU") != std::string::npos};
    }

    const Source& source_;
    std::span<const Lexeme> rest_;
    Location where_;
    std::size_t depth_ = 0;
};

}  // namespace

bool evaluate_condition(const Source& source, std::span<const Lexeme> expression, Location where) {
    return ConditionReader(source, expression, where).read();
}

}  // namespace rondo::language::preprocessor

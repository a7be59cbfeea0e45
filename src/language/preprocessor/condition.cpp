#include "language/preprocessor/condition.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <limits>
#include <utility>

#include "language/preprocessor/limits.hpp"

namespace rondo::language::preprocessor {
namespace {

/// In `#if`, every integer is 64 bits wide. Signed ones wrap, as compilers let them.
struct Integer {
    std::uint64_t bits = 0;
    bool is_unsigned = false;

    std::int64_t with_sign() const { return static_cast<std::int64_t>(bits); }
};

Integer truth(bool value) {
    return {value ? 1U : 0U, false};
}

/// 0 for what is not a binary operator.
int binary_precedence(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, int>, 18> operators = {{{"||", 1},
                                                                                    {"&&", 2},
                                                                                    {"|", 3},
                                                                                    {"^", 4},
                                                                                    {"&", 5},
                                                                                    {"==", 6},
                                                                                    {"!=", 6},
                                                                                    {"<", 7},
                                                                                    {">", 7},
                                                                                    {"<=", 7},
                                                                                    {">=", 7},
                                                                                    {"<<", 8},
                                                                                    {">>", 8},
                                                                                    {"+", 9},
                                                                                    {"-", 9},
                                                                                    {"*", 10},
                                                                                    {"/", 10},
                                                                                    {"%", 10}}};
    for (const auto& [name, precedence] : operators) {
        if (name == text) return precedence;
    }
    return 0;
}

Integer shift(Integer value, Integer count, bool left) {
    if (left) return {count.bits < 64 ? value.bits << count.bits : 0, value.is_unsigned};
    const std::uint64_t places = std::min<std::uint64_t>(count.bits, 63);
    return {value.is_unsigned ? value.bits >> places : static_cast<std::uint64_t>(value.with_sign() >> places),
            value.is_unsigned};
}

/// `b` is not zero.
std::uint64_t quotient(Integer a, Integer b) {
    if (a.is_unsigned || b.is_unsigned) return a.bits / b.bits;
    return b.with_sign() == -1 ? 0 - a.bits : static_cast<std::uint64_t>(a.with_sign() / b.with_sign());
}

Integer combine(std::string_view op, Integer a, Integer b) {
    const bool is_unsigned = a.is_unsigned || b.is_unsigned;
    const auto order = is_unsigned ? a.bits <=> b.bits : a.with_sign() <=> b.with_sign();
    if (op == "||") return truth(a.bits != 0 || b.bits != 0);
    if (op == "&&") return truth(a.bits != 0 && b.bits != 0);
    if (op == "==") return truth(std::is_eq(order));
    if (op == "!=") return truth(std::is_neq(order));
    if (op == "<") return truth(std::is_lt(order));
    if (op == ">") return truth(std::is_gt(order));
    if (op == "<=") return truth(std::is_lteq(order));
    if (op == ">=") return truth(std::is_gteq(order));
    if (op == "<<" || op == ">>") return shift(a, b, op == "<<");
    if (op == "|") return {a.bits | b.bits, is_unsigned};
    if (op == "^") return {a.bits ^ b.bits, is_unsigned};
    if (op == "&") return {a.bits & b.bits, is_unsigned};
    if (op == "+") return {a.bits + b.bits, is_unsigned};
    if (op == "-") return {a.bits - b.bits, is_unsigned};
    if (op == "*") return {a.bits * b.bits, is_unsigned};
    if (b.bits == 0) return {0, is_unsigned};  // In an operand that is not evaluated.
    return {op == "/" ? quotient(a, b) : a.bits - quotient(a, b) * b.bits, is_unsigned};
}

/// Each method takes `live`, which is false within an operand that `&&`, `||` or `?:` passes over.
class ConditionReader {
public:
    ConditionReader(std::span<const Lexeme> expression, Location where) : rest_(expression), where_(where) {}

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
        while (!rest_.empty() && binary_precedence(rest_.front().text) >= lowest) {
            const std::string_view op = rest_.front().text;
            rest_ = rest_.subspan(1);
            const bool decided = (op == "&&" && left.bits == 0) || (op == "||" && left.bits != 0);
            const Integer right = binary(binary_precedence(op) + 1, live && !decided);
            if (live && right.bits == 0 && (op == "/" || op == "%")) throw Fault{where_, "#if divides by zero"};
            left = combine(op, left, right);
        }
        return left;
    }

    Integer unary(bool live) {
        if (accept("+")) return nested(&ConditionReader::unary, live);
        if (accept("!")) return truth(nested(&ConditionReader::unary, live).bits == 0);
        if (accept("-")) return combine("-", {}, nested(&ConditionReader::unary, live));
        if (accept("~")) return combine("^", {~std::uint64_t{0}}, nested(&ConditionReader::unary, live));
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
        if (!rest_.empty()) {
            const Lexeme& lexeme = rest_.front();
            if (lexeme.kind == TokenKind::identifier) return truth(lexeme.text == "true");
            if (lexeme.kind == TokenKind::number) return number(lexeme.text);
            if (lexeme.kind == TokenKind::character) return character(lexeme.text);
        }
        fail_at("an integer");
    }

    std::uint64_t digits(std::string_view text, int base) const {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
        if (error != std::errc{} || end != text.data() + text.size()) fail_at("an integer of at most 64 bits");
        return value;
    }

    Integer number(std::string_view text) const {
        const std::string_view body = text.substr(0, text.find_last_not_of("uUlL") + 1);
        std::uint64_t value = 0;
        if (body.starts_with("0x") || body.starts_with("0X")) {
            value = digits(body.substr(2), 16);
        } else if (body.starts_with("0b") || body.starts_with("0B")) {
            value = digits(body.substr(2), 2);
        } else {
            value = digits(body, body.starts_with('0') ? 8 : 10);
        }
        return {value, text.find_first_of("uU") != std::string_view::npos ||
                           value > std::uint64_t{std::numeric_limits<std::int64_t>::max()}};
    }

    Integer character(std::string_view text) const {
        const std::size_t first = text.find('\'') + 1;
        const std::string_view body = text.substr(first, text.size() - first - 1);
        constexpr std::string_view escapes = "abfnrtv\\'\"?";
        constexpr std::string_view escaped = "\a\b\f\n\r\t\v\\'\"?";
        std::uint64_t code = 0;
        if (body.size() == 1) {
            code = static_cast<unsigned char>(body[0]);
        } else if (!body.starts_with('\\')) {
            fail_at("a single character");
        } else if (body.size() == 2 && escapes.find(body[1]) != std::string_view::npos) {
            code = static_cast<unsigned char>(escaped[escapes.find(body[1])]);
        } else {
            code = body[1] == 'x' ? digits(body.substr(2), 16) : digits(body.substr(1), 8);
        }
        // OpenCL's char is signed.
        return {static_cast<std::uint64_t>(std::int64_t{static_cast<std::int8_t>(code)})};
    }

    std::span<const Lexeme> rest_;
    Location where_;
    std::size_t depth_ = 0;
};

}  // namespace

bool evaluate_condition(std::span<const Lexeme> expression, Location where) {
    return ConditionReader(expression, where).read();
}

}  // namespace rondo::language::preprocessor

#include "language/preprocessor/normalizer.hpp"

#include <charconv>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace rondo::language::preprocessor {
namespace {

/// Of `aligned` without a number. Host compilers choose the same, so a struct in a shared header has one layout.
constexpr const char* unstated_alignment = "16";

/// Clang's OpenCL C has 128 bits in `1LL`, in `1.0L`, and in a decimal number too large for a `long`.
void keep_to_64_bits(std::string& number) {
    const std::size_t suffix = number.find_last_not_of("uUlL") + 1;
    const std::string_view letters = std::string_view(number).substr(suffix);
    const bool hexadecimal = number.starts_with("0x") || number.starts_with("0X");
    if (number.find_first_of(hexadecimal ? ".pP" : ".eE") != std::string::npos) {
        const bool ends_digits = std::string_view("0123456789.").find(number[suffix - 1]) != std::string_view::npos;
        if (ends_digits && (letters == "l" || letters == "L")) number.pop_back();
        return;
    }

    const std::size_t first = letters.find_first_of("lL");
    const std::size_t last = letters.find_last_of("lL");
    const bool is_unsigned = letters.find_first_of("uU") != std::string_view::npos;
    if (last == first + 1 && letters[first] == letters[last]) number.erase(suffix + last, 1);
    if (is_unsigned || number.starts_with('0')) return;
    std::uint64_t value = 0;
    const std::errc error = std::from_chars(number.data(), number.data() + suffix, value).ec;
    if (error == std::errc{} && value >> 63 != 0) number += 'U';
}

}  // namespace

void Normalizer::add(Token token) {
    if (token.kind == TokenKind::number) keep_to_64_bits(token.text);
    if (token.kind == TokenKind::punctuator) follow_punctuator(token);
    if (token.kind == TokenKind::identifier && token.text == "long") {
        const std::uint32_t count = ++levels_.back().longs;
        if (count == 2) return;
        if (count == 3) result_.push_back(token);  // The second comes back: three are an error.
    }
    result_.push_back(std::move(token));
}

void Normalizer::follow_punctuator(const Token& token) {
    const std::string_view previous = result_.empty() ? std::string_view() : result_.back().text;
    Level& level = levels_.back();
    if (token.text == "(" && (previous == "__attribute__" || previous == "__attribute")) {
        levels_.push_back({.attribute_depth = 1});  // A type's words go on after an attribute.
        return;
    }
    level.longs = 0;
    if (level.attribute_depth == 2 && token.text != "(" && (previous == "aligned" || previous == "__aligned__")) {
        result_.push_back({TokenKind::punctuator, "(", token.location});
        result_.push_back({TokenKind::number, unstated_alignment, token.location});
        result_.push_back({TokenKind::punctuator, ")", token.location});
    }
    if (token.text == "(") levels_.push_back(level.attribute_depth == 1 ? Level{.attribute_depth = 2} : Level{});
    if (token.text == ")" && levels_.size() > 1) levels_.pop_back();
}

}  // namespace rondo::language::preprocessor

#include "language/parser/literals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <optional>
#include <string_view>

#include "language/parser/arithmetic.hpp"

namespace rondo::language {
namespace {

bool has_radix_prefix(std::string_view text, std::string_view letters) {
    return text.size() > 2 && text[0] == '0' && letters.find(text[1]) != std::string_view::npos;
}

/// Whether a number too far from 1 to be represented is too small rather than too large.
bool underflows(std::string_view digits, bool hexadecimal) {
    const std::size_t exponent = digits.find_first_of(hexadecimal ? "pP" : "eE");
    if (exponent != std::string_view::npos) return digits[exponent + 1] == '-';
    return digits.find_first_not_of('0') == digits.find('.');
}

template <class Real>
std::optional<double> read_real(std::string_view digits, bool hexadecimal) {
    Real value = 0;
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] =
        std::from_chars(digits.data(), end, value, hexadecimal ? std::chars_format::hex : std::chars_format::general);
    if (stop != end || error == std::errc::invalid_argument) return std::nullopt;
    if (error == std::errc{}) return value;
    return underflows(digits, hexadecimal) ? 0 : std::numeric_limits<double>::infinity();
}

std::optional<NumberLiteral> read_floating(std::string_view digits, bool hexadecimal, Scalar scalar) {
    if (hexadecimal && digits.find_first_of("pP") == std::string_view::npos) return std::nullopt;
    const char suffix = digits.back();
    if (std::string_view("fFhHlL").find(suffix) != std::string_view::npos) digits.remove_suffix(1);
    if (suffix == 'f' || suffix == 'F') scalar = Scalar::float32;
    if (suffix == 'h' || suffix == 'H') scalar = Scalar::float16;
    const auto value =
        scalar == Scalar::float32 ? read_real<float>(digits, hexadecimal) : read_real<double>(digits, hexadecimal);
    if (!value) return std::nullopt;
    return NumberLiteral{scalar, lane_from_real(*value, scalar)};
}

std::optional<NumberLiteral> read_integer(std::string_view digits, int base) {
    std::uint64_t value = 0;
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, value, base);
    if (error != std::errc{}) return std::nullopt;

    std::string_view suffix(stop, end);
    bool is_unsigned = true;
    if (suffix.starts_with('u') || suffix.starts_with('U')) {
        suffix.remove_prefix(1);
    } else if (suffix.ends_with('u') || suffix.ends_with('U')) {
        suffix.remove_suffix(1);
    } else {
        is_unsigned = false;
    }
    const bool is_long = suffix == "l" || suffix == "L" || suffix == "ll" || suffix == "LL";
    if (!is_long && !suffix.empty()) return std::nullopt;

    if (!is_long && !is_unsigned && value <= std::numeric_limits<std::int32_t>::max()) {
        return NumberLiteral{Scalar::int32, value};
    }
    if (!is_long && (is_unsigned || base != 10) && value <= std::numeric_limits<std::uint32_t>::max()) {
        return NumberLiteral{Scalar::uint32, value};
    }
    const bool fits_long = !is_unsigned && value <= std::numeric_limits<std::int64_t>::max();
    return NumberLiteral{fits_long ? Scalar::int64 : Scalar::uint64, value};
}

/// Takes up to `most` digits from the front of `text`.
std::optional<std::uint32_t> take_digits(std::string_view& text, int base, std::size_t most) {
    std::uint32_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + std::min(most, text.size()), value, base);
    if (error != std::errc{}) return std::nullopt;
    text.remove_prefix(static_cast<std::size_t>(stop - text.data()));
    return value;
}

void append_utf8(std::string& bytes, std::uint32_t code) {
    const int trailing = (code >= 0x80 ? 1 : 0) + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
    const std::uint32_t lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
    bytes += static_cast<char>(lead | code >> (6 * trailing));
    for (int index = trailing - 1; index >= 0; --index) bytes += static_cast<char>(0x80 | (code >> (6 * index) & 0x3F));
}

/// Takes what follows a backslash from the front of `text`. Returns whether it was well formed.
bool take_escape(std::string_view& text, std::string& bytes) {
    const char letter = text.front();
    const bool octal = letter >= '0' && letter <= '7';
    if (!octal) text.remove_prefix(1);
    if (octal || letter == 'x') {
        const auto value = octal ? take_digits(text, 8, 3) : take_digits(text, 16, text.size());
        bytes += static_cast<char>(value.value_or(0));
        return value && *value <= 0xFF;
    }
    if (letter == 'u' || letter == 'U') {
        const auto code = take_digits(text, 16, letter == 'u' ? 4 : 8);
        append_utf8(bytes, code.value_or(0));
        return code && *code <= 0x10FFFF;
    }
    const std::size_t known = std::string_view("abefnrtv").find(letter);
    bytes += known == std::string_view::npos ? letter : "\a\b\033\f\n\r\t\v"[known];
    return true;
}

}  // namespace

NumberLiteral read_number_literal(const Source& source, const Token& token) {
    std::string_view digits = token.text;
    const bool hexadecimal = has_radix_prefix(digits, "xX");
    const bool binary = has_radix_prefix(digits, "bB");
    if (hexadecimal || binary) digits.remove_prefix(2);

    std::optional<NumberLiteral> literal;
    if (!binary && digits.find_first_of(hexadecimal ? ".pP" : ".eE") != std::string_view::npos) {
        const bool single = source.has_flag("-cl-single-precision-constant");
        literal = read_floating(digits, hexadecimal, single ? Scalar::float32 : Scalar::float64);
    } else if (hexadecimal || binary) {
        literal = read_integer(digits, hexadecimal ? 16 : 2);
    } else {
        literal = read_integer(digits, digits.starts_with('0') ? 8 : 10);
    }
    if (!literal) source.fail(token.location, fmt::format("'{}' is not a valid number of at most 64 bits", token.text));
    return *literal;
}

NumberLiteral read_character_literal(const Source& source, const Token& token) {
    const std::string bytes = read_string_literal(source, token);
    if (bytes.empty()) source.fail(token.location, "a character constant cannot be empty");
    std::uint64_t value = 0;
    for (const char byte : bytes) value = value << 8 | static_cast<unsigned char>(byte);
    return {Scalar::int32, lane_from_bits(value, bytes.size() == 1 ? Scalar::int8 : Scalar::int32)};
}

std::string read_string_literal(const Source& source, const Token& token) {
    std::string_view text = token.text;
    if (text.size() < 2 || text.front() != text.back()) {
        source.fail(token.location, fmt::format("{} is not a plain character or string literal", token.text));
    }
    text = text.substr(1, text.size() - 2);
    std::string bytes;
    while (!text.empty()) {
        const char next = text.front();
        text.remove_prefix(1);
        if (next != '\\') {
            bytes += next;
        } else if (text.empty() || !take_escape(text, bytes)) {
            source.fail(token.location, fmt::format("{} has an invalid escape sequence", token.text));
        }
    }
    return bytes;
}

}  // namespace rondo::language

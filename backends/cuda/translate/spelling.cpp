#include "backends/cuda/translate/spelling.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "backends/cuda/translate/translate.hpp"
#include "language/parser/arithmetic.hpp"

namespace rondo::backend::cuda {
namespace {

using language::Scalar;

/// `name` with each character that not every compiler takes in an identifier as its code.
std::string plain_identifier(std::string_view name) {
    std::string plain;
    for (const char letter : name) {
        const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                              (letter >= '0' && letter <= '9') || letter == '_';
        plain += is_plain ? std::string(1, letter) : fmt::format("_x{:02X}", static_cast<unsigned char>(letter));
    }
    return plain;
}

/// A name that is unique by its prefix and number. The start of the user's name is there for the reader.
std::string numbered_name(std::string_view prefix, std::size_t number, std::string_view name) {
    constexpr std::size_t max_kept = 32;
    return fmt::format("{}{}_{}", prefix, number, plain_identifier(name.substr(0, max_kept)));
}

std::string real_literal(std::uint64_t lane, Scalar scalar) {
    if (scalar == Scalar::float16) return fmt::format("f16{{{:#x}}}", lane);
    const bool is_float = scalar == Scalar::float32;
    const double value = language::lane_to_real(lane, scalar);
    if (!std::isfinite(value) ||
        (value != 0 && !(is_float ? std::isnormal(static_cast<float>(value)) : std::isnormal(value)))) {
        return fmt::format("__builtin_bit_cast({}, {:#x}{})", scalar_name(scalar), lane, is_float ? "U" : "ULL");
    }
    // The shortest digits that read back as the same number.
    const std::string digits = is_float ? fmt::to_string(static_cast<float>(value)) : fmt::to_string(value);
    const bool looks_integral = digits.find_first_of(".e") == std::string::npos;
    return fmt::format("({}{}{})", digits, looks_integral ? ".0" : "", is_float ? "f" : "");
}

}  // namespace

std::string entry_name(std::string_view kernel) {
    return "rondo_" + plain_identifier(kernel);
}

std::string_view scalar_name(Scalar scalar) {
    constexpr std::array<std::string_view, 12> names = {"bool", "i8",  "u8",  "i16", "u16", "i32",
                                                        "u32",  "i64", "u64", "f16", "f32", "f64"};
    return names[static_cast<std::size_t>(scalar)];
}

std::string variable_name(const language::Variable& variable) {
    return numbered_name("v", variable.id, variable.name);
}

std::string function_name(const language::Function& function) {
    return numbered_name("fn", function.id, function.name);
}

std::string record_name(const language::Record& record) {
    return numbered_name("r", record.id, record.tag);
}

std::string field_name(const language::Record& record, std::size_t index) {
    return numbered_name("m", index, record.fields[index].name);
}

std::string lane_literal(std::uint64_t lane, Scalar scalar) {
    if (is_floating(scalar)) return real_literal(lane, scalar);
    constexpr std::uint64_t largest_int = 0x7FFFFFFF;
    if (scalar == Scalar::int32 && lane <= largest_int) return fmt::to_string(lane);
    return fmt::format("{}({:#x})", scalar_name(scalar), lane);
}

std::string string_literal(std::string_view bytes) {
    std::string literal = "\"";
    for (const char byte : bytes) {
        const bool printable = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '?';
        literal += printable ? std::string(1, byte) : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    }
    return literal + '"';
}

}  // namespace rondo::backend::cuda

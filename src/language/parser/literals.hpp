#pragma once

// The values of literal tokens. Each function throws CompileError for a malformed one.

#include <cstdint>
#include <string>

#include "language/parser/types.hpp"
#include "language/source.hpp"

namespace rondo::language {

struct NumberLiteral {
    Scalar scalar = Scalar::int32;
    std::uint64_t lane = 0;  ///< As in Expression::values.
};

NumberLiteral read_number_literal(const Source& source, const Token& token);
NumberLiteral read_character_literal(const Source& source, const Token& token);

/// The bytes between the quotes, with escapes replaced.
std::string read_string_literal(const Source& source, const Token& token);

}  // namespace rondo::language

#pragma once

#include <span>

#include "language/preprocessor/lexer.hpp"

namespace rondo::language::preprocessor {

/// Evaluates the expression of the `#if` at `where` in `source`. Its macros and `defined` have been replaced.
bool evaluate_condition(const Source& source, std::span<const Lexeme> expression, Location where);

}  // namespace rondo::language::preprocessor

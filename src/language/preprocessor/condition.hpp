#pragma once

#include <span>

#include "language/preprocessor/lexer.hpp"

namespace rondo::language::preprocessor {

/// Evaluates the expression of the `#if` at `where`, in which macros and `defined` have been replaced.
bool evaluate_condition(std::span<const Lexeme> expression, Location where);

}  // namespace rondo::language::preprocessor

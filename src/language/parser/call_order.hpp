#pragma once

#include <vector>

#include "language/parser/syntax.hpp"

namespace rondo::language {

/// The kernels of `unit` and the functions that they reach, each after all that it calls.
///
/// @throws CompileError for recursion, or for a function that a kernel reaches and that has no body.
std::vector<const Function*> order_by_calls(const Source& source, const Unit& unit);

}  // namespace rondo::language

#pragma once

#include <string>

#include "language/outline.hpp"
#include "language/source.hpp"

namespace rondo::backend::opencl {

/// OpenCL C for a driver, with `#line` directives that lead back to the user's files. Each kernel keeps its name and
/// parameters. After them it takes a `ulong` byte offset for each `global` or `constant` pointer, in order, and then a
/// RangePiece.
std::string rewrite(const language::Source& source, const language::Outline& outline);

}  // namespace rondo::backend::opencl

#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "language/outline.hpp"
#include "language/source.hpp"

namespace rondo::backend::opencl {

/// The native offset of a launch with padding; any other has none. PoCL compiles a kernel apart for launches with no
/// offset, and so drops the test for padding from them, which would keep a long kernel from being vectorised.
inline constexpr std::array<std::size_t, 3> padded_offset{0, 0, 1};

/// OpenCL C for a driver, with `#line` directives that lead back to the user's files. Each kernel keeps its name and
/// parameters. After them it takes one struct: a RangePiece, and then a `ulong` byte offset for each `global` or
/// `constant` pointer, in order. NVIDIA's driver takes time for each argument, whatever its size.
///
/// @throws CompileError for a source past a limit.
std::string rewrite(const language::Source& source, const language::Outline& outline);

}  // namespace rondo::backend::opencl

#pragma once

// What one build may ask of the parser. Input past these is refused as PastLimit.

#include <cstddef>

namespace rondo::language {

/// How deep brackets, statements, declarators and types may lie inside one another.
constexpr unsigned max_nesting = 256;
/// How long a chain of operators and conversions, each applied to the result of the last, may be.
constexpr unsigned max_expression_height = 2048;
/// The members of a struct with those of its anonymous members, the parameters or overloads of a function, and the
/// branches of an `else if` chain.
constexpr std::size_t max_list_length = 4096;
/// Types compared, in the whole source, to tell the overloads of its own functions apart.
constexpr std::size_t max_overload_steps = 20'000'000;
constexpr std::size_t max_type_size = std::size_t{1} << 40;
/// Of all `constant` variables and private tables together. Compilers write out every byte of them.
constexpr std::size_t max_constant_mebibytes = 16;
/// Of the Unit that a source is parsed into.
constexpr std::size_t max_unit_mebibytes = 96;

}  // namespace rondo::language

#pragma once

// How names and literals are written in the generated CUDA C++.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

/// `i32`, `f16`: the names that base.cuh gives the scalars.
std::string_view scalar_name(language::Scalar scalar);

/// The source's names with a prefix and a number, so that they clash with nothing: not with C++, CUDA or each other.
std::string variable_name(const language::Variable& variable);
std::string function_name(const language::Function& function);
std::string record_name(const language::Record& record);
std::string field_name(const language::Record& record, std::size_t index);

/// An expression of exactly the type `scalar`.
std::string lane_literal(std::uint64_t lane, language::Scalar scalar);

std::string string_literal(std::string_view bytes);

}  // namespace rondo::backend::cuda

#pragma once

#include <string>

#include "rondo/data_type.hpp"

namespace rondo::detail {

inline bool is_scalar(const DataType& type) {
    return type.lanes == 1 && type.scalar != ScalarType::untyped && type.scalar != ScalarType::structure;
}

/// Converts a scalar if its value survives, or if it only loses precision from `double` to `float`.
bool convert_scalar(ScalarType from_type, const void* from, ScalarType to_type, void* to);

std::string scalar_text(ScalarType type, const void* value);

}  // namespace rondo::detail

#pragma once

#include <string>
#include <string_view>

#include "algorithm/recipe.hpp"

namespace rondo::algorithm {

/// An expression for the variable `name`, of type `from`, as a `to`.
///
/// @throws InvalidArgument if the one does not convert to the other.
std::string converted(const char* action, std::string_view name, const ElementType& from, const ElementType& to);

bool is_floating(const ElementType& type);

inline bool is_same_type(const ElementType& a, const ElementType& b) {
    return a.data == b.data && a.name == b.name && a.definition == b.definition;
}

}  // namespace rondo::algorithm

#pragma once

// Python names an enumerator by a string, spelt as in C++.

#include <algorithm>
#include <string>
#include <string_view>

#include "rondo/error.hpp"

namespace rondo::python {

template <class Enum>
struct Named {
    std::string_view name;
    Enum value;
};

/// @throws InvalidArgument, naming `argument` and listing the names.
template <class Enum, std::size_t count>
Enum value_named(const Named<Enum> (&table)[count], const char* argument, std::string_view name) {
    std::string all;
    for (const Named<Enum>& row : table) {
        if (row.name == name) return row.value;
        all += (all.empty() ? "" : ", ") + std::string(row.name);
    }
    throw InvalidArgument(std::string(argument) + " is '" + std::string(name) + "', but must be one of " + all);
}

template <class Enum, std::size_t count>
std::string_view name_in(const Named<Enum> (&table)[count], Enum value) {
    const auto* const found = std::ranges::find(table, value, &Named<Enum>::value);
    return found != std::end(table) ? found->name : "other";
}

}  // namespace rondo::python

#pragma once

#include <cstdlib>
#include <string_view>

namespace rondo::detail {

/// The value of an environment variable; empty if it is not set.
inline std::string_view environment(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

}  // namespace rondo::detail

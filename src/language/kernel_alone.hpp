#pragma once

#include <string_view>

#include "language/outline.hpp"
#include "language/source.hpp"

namespace rondo::language {

/// The part of `source` that one kernel needs: each function that it cannot reach is cut down to its prototype.
Source kernel_alone(const Source& source, const Outline& outline, std::string_view kernel);

}  // namespace rondo::language

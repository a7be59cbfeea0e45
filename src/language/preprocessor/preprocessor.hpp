#pragma once

#include <string_view>

#include "language/preprocess.hpp"
#include "language/preprocessor/headers.hpp"

namespace rondo::language::preprocessor {

/// Carries out the directives of `text` and its headers, and expands the rest.
Source run(std::string_view text, const Origin& origin, const BuildOptions& options, const FeatureMacros& features);

}  // namespace rondo::language::preprocessor

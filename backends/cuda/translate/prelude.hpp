#pragma once

// The device code in backends/cuda/prelude/. A translation gets all of base.cuh. The other files are cut at blank
// lines into paragraphs, each of which defines the first `cl_` name in it and is added only where that name is used.

#include <string>
#include <string_view>

namespace rondo::backend::cuda {

bool prelude_defines(std::string_view name);

/// What must stand before `code`.
std::string prelude_for(std::string_view code);

}  // namespace rondo::backend::cuda

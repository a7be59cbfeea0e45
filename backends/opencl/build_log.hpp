#pragma once

#include <string>
#include <string_view>

namespace rondo::backend::opencl {

/// NVIDIA's compiler disregards `#line`, and cites "<kernel>:LINE" of the `text` it was given. Puts the user's
/// file and line in place of each such citation.
std::string cite_user_lines(std::string_view log, std::string_view text);

}  // namespace rondo::backend::opencl

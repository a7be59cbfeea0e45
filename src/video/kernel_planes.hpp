#pragma once

#include <cstddef>

namespace rondo::video {

/// The planes of a frame that the kernels have parameters for. No pixel format has more.
inline constexpr std::size_t kernel_planes = 3;

}  // namespace rondo::video

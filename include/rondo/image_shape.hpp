#pragma once

#include <cstdint>

namespace rondo {

/// The kinds of image, named after their OpenCL C types.
enum class ImageShape : std::uint8_t { image1d, image2d, image3d, image1d_array, image2d_array, image1d_buffer };

}  // namespace rondo

#pragma once

// An orientation as FFmpeg's side data has it.

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>

#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

/// Takes (x, y) to (x m[0] + y m[3], x m[1] + y m[4]), in 16.16 fixed point.
using DisplayMatrix = std::array<std::int32_t, 9>;

inline constexpr double degrees_per_radian = 180 / std::numbers::pi;

inline Orientation orientation_of(const DisplayMatrix& matrix) {
    const std::int64_t determinant = std::int64_t{matrix[0]} * matrix[4] - std::int64_t{matrix[1]} * matrix[3];
    // The fixed point resolves no more than hundredths of a degree.
    const double hundredths = std::round(100 * degrees_per_radian * std::atan2(-1.0 * matrix[3], matrix[4]));
    return {determinant < 0, std::fmod(hundredths + 36000, 36000) / 100};
}

inline DisplayMatrix display_matrix_for(const Orientation& orientation) {
    const double angle = orientation.clockwise_degrees / degrees_per_radian;
    const auto cosine = static_cast<std::int32_t>(std::lround(65536 * std::cos(angle)));
    const auto sine = static_cast<std::int32_t>(std::lround(65536 * std::sin(angle)));
    const int across = orientation.mirrored ? -1 : 1;
    return {across * cosine, across * sine, 0, -sine, cosine, 0, 0, 0, 1 << 30};
}

}  // namespace rondo::ffmpeg

#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "rondo/export.hpp"
#include "rondo/vec.hpp"
#include "rondo/video/chain_mapping.hpp"

namespace rondo::video {

/// A camera as OpenCV's `calibrateCamera` describes it.
struct Lens {
    /// fx, 0, cx, 0, fy, cy, 0, 0, 1.
    Homography camera{};
    /// k1, k2, p1, p2, and then k3; k4, k5, k6; s1 to s4; and the sensor's two tilts: 0, 4, 5, 8, 12 or 14 numbers.
    std::vector<double> distortion{};
    /// That of the picture to be made. By default it is the same.
    std::optional<Homography> new_camera{};
    /// From the camera's axes to the new one's, as for rectifying a stereo pair.
    Homography rotation{1, 0, 0, 0, 1, 0, 0, 0, 1};
};

/// The coordinates with which `Chain::remap` takes the distortion out, as those of OpenCV's `initUndistortRectifyMap`.
///
/// @throws InvalidArgument for a matrix that cannot be inverted, or coefficients that are not finite or not as many.
RONDO_API std::vector<Vec<float, 2>> undistortion_map(const Lens& lens, std::size_t width, std::size_t height);

}  // namespace rondo::video

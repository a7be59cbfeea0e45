#pragma once

#include "rondo/video/chain_mapping.hpp"

namespace rondo::video::fusion {

Point through(const Homography& matrix, Point point);
/// `first`, and then `second`.
Homography composed(const Homography& first, const Homography& second);
/// Up to a factor, which is such that an affine one stays so.
Homography inverted(const Homography& matrix);
/// Also false for one that is not finite, or is singular but for rounding.
bool is_invertible(const Homography& matrix);
/// The same map of Points, where `matrix` is one of pixels' indices.
Homography for_points(const Homography& matrix);

}  // namespace rondo::video::fusion

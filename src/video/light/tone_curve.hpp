#pragma once

#include <vector>

namespace rondo::video::fusion {

/// The curve of ITU-R BT.2390 from one peak down to another, with black at 0, as `root_of_tone_gain` of
/// kernels/video/stages/light.cl takes it. From a peak that is no higher, it changes nothing.
std::vector<float> tone_curve(double from_nits, double to_nits);

}  // namespace rondo::video::fusion

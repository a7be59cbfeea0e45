#pragma once

#include <vector>

#include "video/chain/lowering.hpp"
#include "video/chain/pass.hpp"

namespace rondo::video::fusion {

/// The last pass stores the frame that the stages make, or the four planes of an Inset.
enum class Result : bool { frame, floats };

/// Fuses the steps into as few passes as work nothing out twice. How many there are, and all that their kernels are
/// compiled for, depends on no size and no number.
std::vector<Pass> plan_passes(const Lowering& lowered, Result result = Result::frame);

}  // namespace rondo::video::fusion

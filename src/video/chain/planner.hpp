#pragma once

#include <vector>

#include "video/chain/lowering.hpp"
#include "video/chain/pass.hpp"

namespace rondo::video::fusion {

/// Fuses the steps into as few passes as work nothing out twice. How many there are, and all that their kernels are
/// compiled for, depends on no size and no number.
std::vector<Pass> plan_passes(const Lowering& lowered);

}  // namespace rondo::video::fusion

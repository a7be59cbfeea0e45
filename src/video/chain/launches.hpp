#pragma once

// Queues the passes of a chain, for frames that have been checked.

#include <memory>
#include <span>

#include "video/chain/plan.hpp"
#include "video/chain/stage.hpp"

namespace rondo::video::fusion {

void launch_frame(const Queue& queue, Parameters parameters, const Plan& plan, const ConstDeviceFrame& input,
                  const DeviceFrame& output);

struct BatchFrame {
    std::shared_ptr<const Plan> plan;
    ConstDeviceFrame input;
    DeviceFrame output;
};

/// No output is empty. Frames that need the same kernels share their launches.
void launch_batch(const Queue& queue, Parameters parameters, std::span<const BatchFrame> frames);

}  // namespace rondo::video::fusion

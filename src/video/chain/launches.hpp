#pragma once

// Queues the passes of a chain, for frames that have been checked.

#include <memory>
#include <span>

#include "video/chain/state.hpp"

namespace rondo::video::fusion {

using Parameters = std::span<const detail::OpParameter>;

void launch_frame(const Queue& queue, DeviceCache& cache, Parameters parameters, const Plan& plan,
                  const ConstDeviceFrame& input, const DeviceFrame& output);

struct BatchFrame {
    std::shared_ptr<const Plan> plan;
    ConstDeviceFrame input;
    DeviceFrame output;
};

/// There is at least one frame, and no output is empty.
void launch_batch(const Queue& queue, DeviceCache& cache, Parameters parameters, std::span<const BatchFrame> frames);

}  // namespace rondo::video::fusion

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

/// Frames that need the same kernels share their launches.
void launch_batch(const Queue& queue, Parameters parameters, std::span<const BatchFrame> frames);
/// Every frame's output is the first slot, and the others follow `slot_bytes` apart. It is not empty.
void launch_regions(const Queue& queue, Parameters parameters, std::span<const BatchFrame> frames,
                    const RegionList& regions, std::size_t slot_bytes);

}  // namespace rondo::video::fusion

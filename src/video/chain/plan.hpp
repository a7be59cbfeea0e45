#pragma once

// All that running a chain takes, for one device and one format of input. Making it allocates no device memory and
// waits for nothing, once the device has the kernels and tables.

#include <cstdint>
#include <memory>
#include <vector>

#include "video/chain/emitter.hpp"
#include "video/chain/job.hpp"
#include "video/chain/lowering.hpp"
#include "video/chain/planner.hpp"

namespace rondo::video::fusion {

struct Plan;

/// How to make one of a pass's tables anew for each run.
struct InsetPlan {
    std::size_t table;
    std::shared_ptr<const Plan> plan;
    ConstDeviceFrame frame;
};

struct PassPlan {
    PassKernel compiled;
    Surface target;
    /// Whether it makes a picture for each region, and not for each frame.
    bool is_for_regions = false;
    std::vector<Job> jobs;
    /// The same as arguments, for a kernel that takes one.
    std::vector<Argument> job_arguments;
    std::vector<Argument> tables;
    std::vector<InsetPlan> insets;
    /// Its operators' part of the chain's parameters.
    std::size_t first_parameter = 0;
    std::size_t parameter_count = 0;
};

struct Plan {
    FrameFormat output;
    /// None if the output is empty.
    std::vector<PassPlan> passes;
    /// The program's own memory that its kernels read, beside the input and the parameters.
    std::vector<Buffer<const std::uint8_t>> borrowed;
    /// How many pictures of a run there are matrices for.
    std::size_t most_pictures = SIZE_MAX;
};

/// @throws InvalidArgument if a stage holds memory of another device.
Plan make_plan(const Device& device, const Lowering& lowered, const Tuning& tuning, Launch launch,
               Result result = Result::frame);

}  // namespace rondo::video::fusion

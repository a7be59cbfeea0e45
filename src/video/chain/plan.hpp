#pragma once

// All that running a chain takes, for one device and one format of input. Making it allocates no device memory and
// waits for nothing, once the device has the kernels and tables.

#include <vector>

#include "video/chain/emitter.hpp"
#include "video/chain/job.hpp"
#include "video/chain/lowering.hpp"

namespace rondo::video::fusion {

struct PassPlan {
    PassKernel compiled;
    Surface target;
    std::vector<Job> jobs;
    /// The same as arguments, for a kernel that takes one.
    std::vector<Argument> job_arguments;
    std::vector<Argument> tables;
    /// Its operators' part of the chain's parameters.
    std::size_t first_parameter = 0;
    std::size_t parameter_count = 0;
};

struct Plan {
    FrameFormat output;
    /// None if the output is empty.
    std::vector<PassPlan> passes;
};

Plan make_plan(const Device& device, const Lowering& lowered, const Tuning& tuning, Launch launch);

}  // namespace rondo::video::fusion

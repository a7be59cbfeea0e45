#pragma once

// Writes and compiles the kernel of a pass: macros that kernels/video/chain/chain.cl reads, and the calls of its steps.

#include <cstdint>

#include "rondo/kernel.hpp"
#include "video/chain/structure.hpp"

namespace rondo::video::fusion {

/// Each parameter of a kernel costs the host time at every launch, so the regions of few frames have their own.
enum class Launch : std::uint8_t { one_frame, batch, regions_of_few_frames, regions };

inline constexpr std::size_t few_frames = 4;

constexpr bool takes_regions(Launch launch) {
    return launch >= Launch::regions_of_few_frames;
}

constexpr Launch launch_for_regions(std::size_t frames) {
    return frames <= few_frames ? Launch::regions_of_few_frames : Launch::regions;
}

struct PassKernel {
    Kernel kernel;
    /// The one for a Job with long filters. Both are compiled at once, so that no new size waits for that.
    Kernel kernel_for_long_filters;
    Structure structure;
    /// The allocations that it takes as parameters, beside a buffer of entries; 0 if it takes one Job and its planes.
    std::size_t slots;
};

/// For `tuning`, or for smaller groups where the kernel cannot have those. From the device's cache after the first
/// time.
///
/// @throws CompileError that quotes the operator at fault.
PassKernel emit_kernel(const Device& device, const Pass& pass, Tuning tuning, Launch launch);

}  // namespace rondo::video::fusion

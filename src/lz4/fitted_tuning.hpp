#pragma once

#include <algorithm>

#include "lz4/tuning.hpp"
#include "rondo/program.hpp"

namespace rondo::lz4 {

/// `tuning`, or its serial form if a kernel of `program_for(device, tuning)` cannot have the groups that it requires. A
/// driver may allow a kernel smaller groups than the device's largest, for the registers that it needs.
inline Tuning fitted_tuning(const Device& device, Tuning tuning, Program (*program_for)(const Device&, const Tuning&)) {
    if (tuning.is_serial || device.info().fits_required_group_size) return tuning;
    const Program program = program_for(device, tuning);
    tuning.is_serial = std::ranges::any_of(program.signatures(), [&](const Signature& kernel) {
        const auto& required = kernel.required_group_size;
        return required && required->front() > program.kernel(kernel.name).max_group_size();
    });
    return tuning;
}

}  // namespace rondo::lz4

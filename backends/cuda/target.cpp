#include "backends/cuda/target.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backends/cuda/driver.hpp"
#include "rondo/error.hpp"

namespace rondo::backend::cuda {

Target choose_target(int architecture, std::span<const int> known, int nvrtc_version, int driver_version) {
    int newest = 0;
    for (const int candidate : known) {
        if (candidate <= architecture) newest = std::max(newest, candidate);
    }
    if (newest == 0) {
        throw Unsupported(fmt::format("NVRTC {} no longer compiles for sm_{}; use an older CUDA Toolkit",
                                      version_text(nvrtc_version), architecture));
    }
    // A driver runs the CUBINs of any toolkit of its own major version, on later cards of the same generation too. It
    // takes no PTX from a toolkit newer than itself.
    const bool runs_cubin = nvrtc_version / 1000 <= driver_version / 1000;
    if (newest == architecture && runs_cubin) return {newest, false};
    if (nvrtc_version <= driver_version) return {newest, true};
    if (newest / 10 == architecture / 10 && runs_cubin) return {newest, false};
    throw Unsupported(
        fmt::format("NVRTC {} makes no code for sm_{} that the driver, for CUDA {}, can run; update the driver",
                    version_text(nvrtc_version), architecture, version_text(driver_version)));
}

}  // namespace rondo::backend::cuda

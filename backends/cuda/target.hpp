#pragma once

#include <span>

namespace rondo::backend::cuda {

/// What NVRTC is asked to make.
struct Target {
    int architecture = 0;  ///< 90 for sm_90.
    bool is_ptx = false;   ///< Else a CUBIN.

    friend bool operator==(const Target&, const Target&) = default;
};

/// The code that a driver can run on a device of `architecture`, from an NVRTC that knows the architectures `known`.
/// Versions are as 13000 for 13.0.
///
/// @throws Unsupported, with both versions, if there is none.
Target choose_target(int architecture, std::span<const int> known, int nvrtc_version, int driver_version);

}  // namespace rondo::backend::cuda

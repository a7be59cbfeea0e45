#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>

#include "rondo/device_info.hpp"
#include "test_file.hpp"

namespace rondo::piglit {

/// The source or its options were refused.
struct BuildFailure : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// The device may be unusable, so the process must be replaced.
struct DeviceFault : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// What tests are built for and run on.
class Target {
public:
    using Outputs = std::map<unsigned, Bytes>;

    virtual ~Target() = default;

    virtual const DeviceInfo& info() const = 0;
    /// Replaces the program that `run` uses.
    virtual void build(const TestFile& file) = 0;
    /// Gives what each argument with an expectation holds afterwards.
    virtual Outputs run(const TestCase& test) = 0;
};

/// Rondo's public API on `device`.
std::unique_ptr<Target> make_rondo_target(const DeviceInfo& device);

/// The same OpenCL device through its driver alone: the reference.
std::unique_ptr<Target> make_driver_target(const DeviceInfo& device);

/// Rondo's compiler for CUDA, with no device. It builds, and cannot run.
std::unique_ptr<Target> make_nvrtc_target();

}  // namespace rondo::piglit

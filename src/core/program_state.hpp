#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/device_state.hpp"

namespace rondo::detail {

struct KernelState {
    process::Owned<backend::Function> function;
    bool is_native = false;  ///< Not from OpenCL C: it takes no hidden arguments, and has only sizes for a signature.
};

/// A module and its kernels. It must not own the device, whose table owns it. Whoever uses it keeps the device alive:
/// a Program, a Kernel, or a queue with work in flight.
class ProgramState {
public:
    /// Of OpenCL C.
    ProgramState(DeviceState& device, std::unique_ptr<backend::Module> module, std::vector<Signature> signatures);
    /// Of native code.
    ProgramState(DeviceState& device, std::unique_ptr<backend::Module> module);
    ~ProgramState();

    const backend::Module& module() const { return *module_; }
    const std::vector<Signature>& signatures() const { return signatures_; }
    KernelState& kernel(std::string_view name);

private:
    Signature signature_of(std::string_view name) const;

    DeviceState& device_;
    std::unique_ptr<backend::Module> module_;
    std::vector<Signature> signatures_;
    bool is_native_;
    std::mutex mutex_;
    std::map<std::string, KernelState, std::less<>> kernels_;
};

}  // namespace rondo::detail

#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "rondo/device.hpp"
#include "rondo/signature.hpp"

namespace rondo {

/// A kernel of a built Program. It holds no arguments, so any number of threads and queues may launch it at once.
class RONDO_API Kernel {
public:
    // No move: a handle is never empty.
    Kernel(const Kernel&) = default;
    Kernel& operator=(Kernel other) noexcept {  // the old state goes before its device does
        std::swap(device_, other.device_);
        std::swap(state_, other.state_);
        return *this;
    }

    const Device& device() const { return device_; }
    const std::string& name() const { return signature().name; }
    const Signature& signature() const;
    /// The most work-items that a group of this kernel is sure to run with. NVIDIA's OpenCL often runs more.
    std::size_t max_group_size() const;
    /// The bytes of `local` memory that it declares.
    std::size_t local_memory() const;

    friend bool operator==(const Kernel&, const Kernel&) = default;

private:
    friend detail::Access;
    Kernel(const Device& device, std::shared_ptr<detail::KernelState> state)
        : device_(device), state_(std::move(state)) {}

    Device device_;
    std::shared_ptr<detail::KernelState> state_;
};

}  // namespace rondo

#pragma once

// Small pieces of pinned memory, by which the libraries' kernels report to the host.

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "backends/backend.hpp"
#include "core/process.hpp"
#include "rondo/buffer.hpp"
#include "rondo/host_view.hpp"

namespace rondo::detail {

inline constexpr std::size_t report_slot_bytes = 256;

/// A slot is free again when its views and the work that uses them are gone.
HostView<std::byte> take_report_slot(const Device& device);
/// The same memory for kernels to write, which saves a download; empty where the device cannot.
Buffer<std::byte> slot_for_kernels(const Device& device, const HostView<std::byte>& slot);

/// The slots of one device. They grow by many at a time, since pinning is slow and a program may queue any number of
/// calls before it waits.
class ReportSlots {
public:
    std::byte* take(DeviceState& device);
    void give_back(std::byte* slot);
    /// Frees them all. None may be in use.
    void clear(DeviceState& device);

private:
    std::mutex mutex_;
    std::vector<process::Owned<backend::HostMemory>> blocks_;
    std::vector<std::byte*> free_;
};

}  // namespace rondo::detail

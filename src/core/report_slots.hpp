#pragma once

// Small pieces of pinned memory, for the libraries' results and tables.

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "backends/backend.hpp"
#include "core/process.hpp"
#include "rondo/buffer.hpp"
#include "rondo/host_view.hpp"

namespace rondo::detail {

inline constexpr std::size_t largest_report_slot = std::size_t{1} << 20;

/// A slot is free again when its views and the work that uses them are gone.
HostView<std::byte> take_report_slot(const Device& device, std::size_t bytes);
/// The same memory for kernels to write, which saves a download; empty where the device cannot.
Buffer<std::byte> slot_for_kernels(const Device& device, const HostView<std::byte>& slot);

/// The slots of one device. Those of all sizes are cut from large blocks, since pinning is slow, tables change their
/// size from call to call, and a program may queue any number of calls before it waits.
class ReportSlots {
public:
    /// `bytes` is a power of two.
    std::byte* take(DeviceState& device, std::size_t bytes);
    void give_back(std::byte* slot, std::size_t bytes);
    /// Frees them all. None may be in use.
    void clear(DeviceState& device);

private:
    struct Slots {
        std::size_t count = 0;
        std::vector<std::byte*> free;
    };

    std::mutex mutex_;
    std::vector<process::Owned<backend::HostMemory>> blocks_;
    std::span<std::byte> unused_;         ///< Of the last block.
    std::map<std::size_t, Slots> slots_;  ///< By size.
};

}  // namespace rondo::detail

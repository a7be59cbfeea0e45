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
#include "rondo/detail/handles.hpp"

namespace rondo::detail {

/// The slots of one device. Those of all sizes are cut from large blocks, since pinning is slow, tables change their
/// size from call to call, and a program may queue any number of calls before it waits.
class PinnedSlots {
public:
    /// `bytes` is a power of two.
    std::byte* take(DeviceState& device, std::size_t bytes);
    void give_back(std::byte* slot, std::size_t bytes);
    bool holds(std::span<const std::byte> memory);
    /// Frees the idle slots that are a whole block each, of which a stream leaves many.
    void trim(DeviceState& device);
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

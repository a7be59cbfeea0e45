#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

#include "core/memory.hpp"

namespace rondo::detail {

/// The working memory of one queue. A lease is a handle with a count of its own: queued work holds the Memory, not the
/// lease, so the next lease can take a block that earlier work on the queue has yet to use.
class ScratchPool : public std::enable_shared_from_this<ScratchPool> {
public:
    std::shared_ptr<Memory> lease(const std::shared_ptr<DeviceState>& device, std::size_t bytes);
    /// Drops the blocks that are not leased.
    void trim();

private:
    using Blocks = std::multimap<std::size_t, std::shared_ptr<Memory>>;

    std::mutex mutex_;
    Blocks idle_;  ///< By size.
};

}  // namespace rondo::detail

#pragma once

#include <cstdint>

#include "lz4/checksum.hpp"
#include "lz4/task_threads.hpp"
#include "rondo/host_view.hpp"

namespace rondo::lz4 {

/// A Checksum that is computed on a thread of its own, beside the caller's transfers.
class ChecksumThread {
public:
    /// Holds the owner of `bytes`, which must not change, until they are added. It waits while
    /// `chunks_in_flight` earlier views are held.
    void add(const HostView<const std::uint8_t>& bytes);
    /// Waits for all that was added, gives the checksum, and starts anew.
    std::uint32_t take();

private:
    Checksum checksum_;
    Backlog backlog_;
    TaskThreads thread_{1};
};

}  // namespace rondo::lz4

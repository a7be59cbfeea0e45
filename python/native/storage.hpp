#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

#include "rondo/queue.hpp"

namespace rondo::python {

enum class Access : std::uint8_t { read, write };

/// Device memory that knows which queues use it, so that work on any of them comes in the order of Python's calls.
class Storage {
public:
    /// What it holds is ready after the work so far on `writer`.
    Storage(Buffer<std::byte> memory, const Queue& writer) : memory_(std::move(memory)), writer_(writer) {}

    const Buffer<std::byte>& memory() const { return memory_; }

    /// Has later work on `queue` follow the work that it could disturb, or that it needs. The host does not wait.
    void use(const Queue& queue, Access access);
    /// Notes that another library has had the memory, on streams that only it knows. The next use follows them all.
    void note_lent();
    /// For when `queue` is known to follow all the work so far.
    void hand_to(const Queue& queue);

    Queue writer() const;
    /// One for each queue that uses it.
    std::vector<Event> mark_uses() const;

private:
    const Buffer<std::byte> memory_;
    mutable std::mutex mutex_;
    Queue writer_;
    std::vector<Queue> readers_;  ///< The other queues that have waited for the writer.
    bool is_lent_ = false;
};

}  // namespace rondo::python

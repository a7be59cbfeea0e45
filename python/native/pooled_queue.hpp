#pragma once

#include <cstdint>
#include <memory>

#include "span.hpp"

namespace rondo::python {

/// A Queue that keeps the memory of its dropped arrays for the next ones, so that a loop allocates nothing.
class PooledQueue : public Queue {
public:
    enum class Reuse : std::uint8_t { any, settled };

    explicit PooledQueue(const Device& device, QueueOptions options = {});

    /// Not initialised. Memory that was used before is still in order with the work on it.
    Span allocate(std::size_t bytes, const ElementType& type, Reuse reuse = Reuse::any) const;
    /// Has `fence` follow all work on the idle memory. A thread that Python does not control takes only such memory,
    /// since touching the program's streams at a moment of its own would spoil a graph that is being captured.
    void settle_idle_memory(const Queue& fence) const;

    /// Drops the idle memory of every queue.
    static void trim_all();

private:
    class Pool;
    std::shared_ptr<Pool> pool_;
};

}  // namespace rondo::python

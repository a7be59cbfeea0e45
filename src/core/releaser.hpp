#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <memory>

#include "backends/backend.hpp"
#include "core/worker.hpp"

namespace rondo::detail {

/// Gives a device's resources back to the driver, on a thread of its own.
///
/// NVIDIA's drivers free memory only once the device is idle, and hold up every other thread's calls until then. So a
/// release waits for a moment at which no queue has work, and goes ahead without one only when it must.
class Releaser {
public:
    explicit Releaser(bool stalls_device) : stalls_device_(stalls_device) {}

    void release(std::unique_ptr<backend::Object> object, std::size_t device_bytes = 0,
                 std::size_t host_bytes = 0) noexcept;
    /// The device memory that is on its way back.
    std::size_t waiting_device_bytes() const { return waiting_device_bytes_; }
    /// Has all that was released so far destroyed now, and waits for that.
    void flush();

    void queue_became_busy() { ++busy_queues_; }
    void queue_became_idle() { --busy_queues_; }

private:
    void wait_for_turn(std::chrono::steady_clock::time_point since);

    const bool stalls_device_;
    std::atomic<int> busy_queues_ = 0;
    std::atomic<int> flushes_ = 0;
    std::atomic<std::size_t> waiting_bytes_ = 0;
    std::atomic<std::size_t> waiting_device_bytes_ = 0;
    /// What was released before this has run out of patience together.
    std::chrono::steady_clock::time_point overdue_;
    Worker worker_;
};

}  // namespace rondo::detail

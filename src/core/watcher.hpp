#pragma once

#include <atomic>
#include <memory>

#include "rondo/device.hpp"

namespace rondo::detail {

/// Has a queue release its finished work when nobody calls it. Its thread exists only while the queue has had work of
/// late, and keeps off a queue that is idle or attended: meeting the caller at a lock would cost more than a launch.
class Watcher {
public:
    /// The queue has work.
    void watch(const std::weak_ptr<QueueState>& queue);
    /// It has none.
    void rest() { pulse_->is_busy = false; }
    /// Some of its work was released.
    void note_attention() { pulse_->is_attended.store(true, std::memory_order_relaxed); }

private:
    struct Pulse {
        std::atomic<bool> is_busy = false;
        std::atomic<bool> is_attended = false;
        std::atomic<bool> has_thread = false;
    };

    static void run(const std::shared_ptr<Pulse>& pulse, const std::weak_ptr<QueueState>& weak);

    std::shared_ptr<Pulse> pulse_ = std::make_shared<Pulse>();
};

/// Does the watchers' job now, for a caller who is waiting for an owner.
void release_finished_work(const Device& device);

}  // namespace rondo::detail

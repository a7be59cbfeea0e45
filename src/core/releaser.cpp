#include "core/releaser.hpp"

#include <exception>
#include <utility>

#include "core/backoff.hpp"
#include "core/process.hpp"

namespace rondo::detail {
namespace {

// Freeing stalls a busy device. So on one that is never idle, a large backlog is freed soon, and a small one seldom.
constexpr std::size_t large_backlog = std::size_t{256} << 20;
constexpr std::chrono::seconds large_backlog_patience{2};
constexpr std::chrono::seconds small_backlog_patience{30};

}  // namespace

void Releaser::release(std::unique_ptr<backend::Object> object, std::size_t device_bytes,
                       std::size_t host_bytes) noexcept {
    process::Owned<backend::Object> owned = process::own(std::move(object));
    if (!owned || process::abandoned()) return;
    const std::size_t bytes = device_bytes + host_bytes;
    waiting_bytes_ += bytes;
    waiting_device_bytes_ += device_bytes;
    const auto count_released = [this, bytes, device_bytes] {
        waiting_bytes_ -= bytes;
        waiting_device_bytes_ -= device_bytes;
    };
    try {
        worker_.post([this, owned = std::move(owned), count_released, since = Backoff::Clock::now()]() mutable {
            wait_for_turn(since);
            owned.reset();
            count_released();
        });
    } catch (const std::exception&) {  // no thread could start; dropping the task has freed the object
        count_released();
    }
}

void Releaser::wait_for_turn(Backoff::Clock::time_point since) {
    for (const Backoff backoff; stalls_device_ && busy_queues_ != 0 && flushes_ == 0 && since > overdue_;
         backoff.pause()) {
        const auto patience = waiting_bytes_ >= large_backlog ? large_backlog_patience : small_backlog_patience;
        if (Backoff::Clock::now() - since >= patience) overdue_ = Backoff::Clock::now();
    }
}

void Releaser::flush() {
    ++flushes_;
    worker_.wait();
    --flushes_;
}

}  // namespace rondo::detail

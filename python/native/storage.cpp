#include "storage.hpp"

#include <algorithm>

#if RONDO_HAS_CUDA
#include "rondo/cuda.hpp"
#endif

namespace rondo::python {

namespace {

/// A table that many short-lived queues read must not keep them all alive.
constexpr std::size_t most_readers = 16;

void follow(const Queue& queue, const Queue& earlier) {
    if (earlier != queue) queue.wait(earlier.mark(Timing::off));
}

}  // namespace

void Storage::use(const Queue& queue, Access access) {
    const std::lock_guard lock(mutex_);
    // The library refuses work on another device, and names the argument.
    if (queue.device() != writer_.device()) return;
    if (is_lent_) {
#if RONDO_HAS_CUDA
        cuda::wait_for_context(queue);
#endif
        is_lent_ = false;
        access = Access::write;  // so that other queues follow this one
    }
    if (access == Access::read && (queue == writer_ || std::ranges::count(readers_, queue) > 0)) return;

    follow(queue, writer_);
    if (access == Access::read && readers_.size() < most_readers) return readers_.push_back(queue);
    for (const Queue& reader : readers_) follow(queue, reader);
    if (writer_ != queue) writer_ = queue;
    readers_.clear();
}

void Storage::note_lent() {
    const std::lock_guard lock(mutex_);
    is_lent_ = true;
}

void Storage::hand_to(const Queue& queue) {
    const std::lock_guard lock(mutex_);
    writer_ = queue;
    readers_.clear();
}

Queue Storage::writer() const {
    const std::lock_guard lock(mutex_);
    return writer_;
}

std::vector<Event> Storage::mark_uses() const {
    const std::lock_guard lock(mutex_);
    std::vector<Event> events{writer_.mark(Timing::off)};
    for (const Queue& reader : readers_) events.push_back(reader.mark(Timing::off));
    return events;
}

}  // namespace rondo::python

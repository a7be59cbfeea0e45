#pragma once

#include <chrono>
#include <memory>
#include <utility>

#include "rondo/detail/handles.hpp"

namespace rondo {

/// A point in a queue, reached when all the work queued before it has ended.
///
/// A wait or poll that finds it reached has released that work's owners. Each throws the first error of the queue's
/// work or callbacks that has not been thrown yet. Waiting from a callback of the same queue is InvalidArgument.
class RONDO_API Event {
public:
    /// Already reached, on no queue.
    Event() = default;

    void wait() const;
    /// Whether it was reached within `time`.
    bool wait_for(std::chrono::duration<double> time) const;
    bool ready() const;

    friend bool operator==(const Event&, const Event&) = default;

private:
    friend detail::Access;
    explicit Event(std::shared_ptr<detail::EventState> state) : state_(std::move(state)) {}

    std::shared_ptr<detail::EventState> state_;
};

/// The time from `start` to `end` by the device's clock. Waits for both.
///
/// @throws InvalidArgument unless both are timed events (see Queue::mark) of one device.
RONDO_API std::chrono::duration<double> elapsed(const Event& start, const Event& end);

}  // namespace rondo

#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "trace/device_clock.hpp"

namespace rondo::trace {

/// One piece of a queue's work, between two of its markers.
struct QueuedSlice {
    Label label;
    Clock::time_point queued = Clock::now();
    std::shared_ptr<const backend::Marker> start;
    std::shared_ptr<const backend::Marker> end;
};

/// The track of one queue.
class QueueTrack {
public:
    /// `parent` is the track of the queue that this one is a side queue of, if any. `clock` outlives it.
    QueueTrack(DeviceClock& clock, std::string_view device, const QueueTrack* parent);

    /// Call it in the queue's order, one at a time, once the end is reached.
    void add(const QueuedSlice& slice);

private:
    DeviceClock& clock_;
    int number_;
    std::int64_t track_;
    Clock::time_point last_end_;
};

}  // namespace rondo::trace

#include "trace/queue_track.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

namespace rondo::trace {
namespace {

std::atomic<int> queues_traced = 0;

}  // namespace

QueueTrack::QueueTrack(DeviceClock& clock, std::string_view device, const QueueTrack* parent)
    : clock_(clock),
      number_(++queues_traced),
      track_(add_track(parent != nullptr ? fmt::format("queue {}, beside {}: {}", number_, parent->number_, device)
                                         : fmt::format("queue {}: {}", number_, device))) {}

void QueueTrack::add(const QueuedSlice& slice) {
    // A program's own OpenCL queue may lack profiling.
    const bool is_timed = slice.start->is_timed() && slice.end->is_timed();
    const auto [start, end] =
        is_timed ? clock_.times_of(*slice.start, *slice.end) : std::pair(slice.queued, slice.queued);
    // The clocks are matched only to a few microseconds, and viewers drop slices that overlap on one track.
    const Clock::time_point shown_start = std::max({start, slice.queued, last_end_});
    last_end_ = shown_start + std::max(end - start, Clock::duration::zero());
    add_slice(track_, slice.label, shown_start, last_end_);
}

}  // namespace rondo::trace

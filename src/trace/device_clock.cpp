#include "trace/device_clock.hpp"

#include <thread>
#include <utility>

namespace rondo::trace {
namespace {

constexpr std::chrono::seconds comparison_period{1};
/// How long to wait for a marker when comparing the clocks again. A busy device may take longer, which would make the
/// new comparison less exact than the old one.
constexpr std::chrono::microseconds comparison_patience{500};
constexpr int comparison_tries = 5;

Clock::duration from_seconds(double seconds) {
    return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

}  // namespace

DeviceClock::DeviceClock(backend::Context& context)
    : stream_(detail::process::own(context.make_stream(Priority::normal))) {
    take_best_comparison(Clock::duration::max());
}

std::optional<DeviceClock::Comparison> DeviceClock::compare(Clock::duration patience) {
    const Clock::time_point before = Clock::now();
    auto marker = detail::process::own(stream_->mark(Timing::on));
    while (!marker->reached()) {
        if (Clock::now() - before > patience) return std::nullopt;
        std::this_thread::yield();
    }
    // The marker was reached between `before` and `after`; take the later. With an earlier time, some slices would seem
    // to start before they were queued, and moving only those would put the queues out of order.
    const Clock::time_point after = Clock::now();
    return Comparison{std::move(marker), after, after - before};
}

void DeviceClock::take_best_comparison(Clock::duration patience) {
    Clock::duration least_doubt = patience;
    for (int i = 0; i < comparison_tries; ++i) {
        std::optional<Comparison> next = compare(patience);
        if (!next) break;
        if (next->doubt >= least_doubt) continue;
        least_doubt = next->doubt;
        comparison_ = std::move(*next);
    }
    next_comparison_ = Clock::now() + comparison_period;
}

std::pair<Clock::time_point, Clock::time_point> DeviceClock::times_of(const backend::Marker& start,
                                                                      const backend::Marker& end) {
    const std::lock_guard lock(mutex_);
    if (Clock::now() >= next_comparison_) take_best_comparison(comparison_patience);
    const Clock::time_point began = comparison_.time + from_seconds(start.seconds_since(*comparison_.marker));
    return {began, began + from_seconds(end.seconds_since(start))};
}

}  // namespace rondo::trace

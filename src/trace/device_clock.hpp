#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "backends/backend.hpp"
#include "core/process.hpp"
#include "trace/timeline.hpp"

namespace rondo::trace {

/// Gives a device's times on the host's clock. The two drift, and CUDA gives differences as floats, so they are
/// compared again every second.
class DeviceClock {
public:
    explicit DeviceClock(backend::Context& context);

    /// For timed markers that have been reached.
    std::pair<Clock::time_point, Clock::time_point> times_of(const backend::Marker& start, const backend::Marker& end);

private:
    /// A marker on an idle stream, which the device reached at most `doubt` before `time`.
    struct Comparison {
        detail::process::Owned<backend::Marker> marker;
        Clock::time_point time;
        Clock::duration doubt{};
    };

    std::optional<Comparison> compare(Clock::duration patience);
    void take_best_comparison(Clock::duration patience);

    std::mutex mutex_;
    detail::process::Owned<backend::Stream> stream_;
    Comparison comparison_;
    Clock::time_point next_comparison_;
};

}  // namespace rondo::trace

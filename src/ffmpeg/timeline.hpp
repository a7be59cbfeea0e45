#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

namespace rondo::ffmpeg {

struct TimeSpan {
    std::int64_t start = 0;
    std::int64_t duration = 0;
};

/// Makes the timestamps of a stream rise, as containers demand.
class Timeline {
public:
    /// The start that `span` gets. After a jump back, as where files were joined, it and all that follow go on from the
    /// end of the last. One that merely fails to advance moves by a unit.
    std::int64_t place(const TimeSpan& span) {
        std::int64_t start = span.start + shift_;
        if (last_ && start <= last_->start) {
            const std::int64_t step = std::max<std::int64_t>(last_->duration, 1);
            const bool is_jump = last_given_ - span.start > step;
            start = last_->start + (is_jump ? step : 1);
            if (is_jump) shift_ = start - span.start;
        }
        last_given_ = span.start;
        last_ = TimeSpan{start, span.duration};
        return start;
    }

private:
    std::optional<TimeSpan> last_;
    std::int64_t last_given_ = 0;
    std::int64_t shift_ = 0;
};

}  // namespace rondo::ffmpeg

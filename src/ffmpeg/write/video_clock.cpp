#include "ffmpeg/write/video_clock.hpp"

namespace rondo::ffmpeg {

VideoClock::VideoClock(const Container& container, AVRational unit, const Properties& first, bool starts_at_first,
                       Notes& notes)
    : container_(container), unit_(unit), notes_(notes) {
    const bool must_move = first.timestamp < 0 || (first.timestamp > 0 && container.has_fixed_rate());
    if (!starts_at_first && !must_move) return;
    origin_ = first.timestamp;
    origin_unit_ = first.time_base;
    if (!starts_at_first) notes_.add("the timestamps were moved to start at 0");
}

TimeSpan VideoClock::place(const Properties& properties) {
    const std::int64_t given = properties.timestamp - av_rescale_q(origin_, origin_unit_, properties.time_base);
    const auto in_file = [&](std::int64_t time) {
        return std::clamp(av_rescale_q(time, properties.time_base, unit_), -latest_time / 2, latest_time / 2);
    };
    const std::int64_t start = in_file(given);
    TimeSpan span{start,
                  std::clamp<std::int64_t>(in_file(given + properties.duration) - start, 1, container_.longest_gap())};
    if (container_.has_no_timestamps()) {
        span = {last_ ? last_->start + 1 : 0, 1};
        if (span.start != start) {
            notes_.add(fmt::format("{} has no timestamps, so the frames are at an even rate", container_.name()));
        }
    } else {
        span.start = risen(start);
        if (av_rescale_q(start, unit_, properties.time_base) != given) {
            notes_.add(
                fmt::format("the timestamps were rounded to {}/{} s for {}", unit_.num, unit_.den, container_.name()));
        }
    }
    last_ = span;
    return span;
}

std::int64_t VideoClock::risen(std::int64_t start) {
    const std::int64_t step_back = std::exchange(last_given_, start) - start;
    const std::int64_t placed = start + shift_;
    const TimeSpan last = last_.value_or(TimeSpan{});
    if (placed - last.start > container_.longest_gap()) {
        notes_.add(fmt::format("a gap in the timestamps was closed, since it is too long for {}", container_.name()));
    } else if (!last_ || placed > last.start) {
        return placed;
    } else {
        notes_.add("timestamps that did not rise were moved on");
        if (step_back <= last.duration) return last.start + 1;
    }
    shift_ = last.start + last.duration - start;
    return start + shift_;
}

}  // namespace rondo::ffmpeg

#pragma once

#include <optional>

#include "ffmpeg/write/container.hpp"
#include "ffmpeg/write/notes.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

struct TimeSpan {
    std::int64_t start = 0;
    std::int64_t duration = 0;
};

/// The times that a Writer's frames have in its file. They rise, as containers demand.
class VideoClock {
public:
    /// `unit` is the file's. With `starts_at_first`, the first frame is at 0. `notes` must outlive it.
    VideoClock(const Container& container, AVRational unit, const Properties& first, bool starts_at_first,
               Notes& notes);

    /// After a jump back, as where files were joined, it and all that follow go on from the end of the last. A frame
    /// that merely fails to advance moves by a unit.
    TimeSpan place(const Properties& properties);
    AVRational unit() const { return unit_; }

private:
    std::int64_t risen(std::int64_t start);

    Container container_;
    AVRational unit_;
    Notes& notes_;
    /// The time that is 0 in the file.
    std::int64_t origin_ = 0;
    AVRational origin_unit_{1, 1};

    std::optional<TimeSpan> last_;
    std::int64_t last_given_ = 0;
    std::int64_t shift_ = 0;
};

}  // namespace rondo::ffmpeg

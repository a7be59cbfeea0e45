#pragma once

#include <vector>

#include "ffmpeg/read/input.hpp"
#include "ffmpeg/stream_copy.hpp"

namespace rondo::ffmpeg {

struct Chapter {
    double start = 0;  ///< In seconds from the source's start.
    double end = 0;
    std::map<std::string, std::string> metadata;
};

/// How a container's clock behaves.
enum class ClockKind : std::uint8_t {
    steady,    ///< Its index gives every time.
    restarts,  ///< A gap is real, but files may have been joined.
    may_jump,  ///< In either direction.
};

/// All that a source says of itself when it is opened.
struct Outline {
    /// Throws as Reader's constructor if there is no such video.
    Outline(Input& input, const Source& source);

    SourceInfo info;
    /// The video's `r_frame_rate` is `info.frame_rate`.
    std::vector<SharedStream> streams;
    std::vector<Chapter> chapters;
    ClockKind clock = ClockKind::steady;
    /// The streams of a transport stream's other programmes, whose clocks are their own.
    std::vector<int> foreign_streams;
    bool may_add_streams = false;
    std::size_t expected_frames = 0;
    /// The same, but with the frames that a damaged index lacks.
    std::size_t stated_frames = 0;

    const StreamCopy& video() const { return *streams[info.video_stream]; }
    bool is(std::string_view demuxer) const { return info.container == demuxer; }
};

}  // namespace rondo::ffmpeg

#pragma once

extern "C" {
#include <libavutil/rational.h>
}

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace rondo::ffmpeg {

struct StreamInfo {
    std::size_t index = 0;
    std::string kind;  ///< "video", "audio", "subtitle", "cover art", "attachment", "data" or "unknown"
    std::string codec;
    std::string language;
    std::size_t width = 0;
    std::size_t height = 0;
    std::size_t sample_rate = 0;
    std::size_t channels = 0;
};

/// What a source says of itself when it is opened.
struct SourceInfo {
    std::string name;  ///< For messages.
    std::string container;
    bool is_seekable = false;
    bool is_live = false;  ///< A capture device, or a URL that states no length.
    /// What its own clock shows where the frames' times are 0.
    double start_seconds = 0;
    std::optional<double> stated_seconds;
    AVRational frame_rate{0, 1};
    std::size_t video_stream = 0;  ///< The one that is read.
    std::vector<StreamInfo> streams;
    std::map<std::string, std::string> metadata;
};

}  // namespace rondo::ffmpeg

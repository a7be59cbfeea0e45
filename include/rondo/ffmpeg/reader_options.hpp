#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <optional>
#include <stop_token>
#include <string>

#include "rondo/ffmpeg/decoder_pool.hpp"

namespace rondo::ffmpeg {

/// How long a URL or a capture device may be silent, unless the program says otherwise.
inline constexpr std::chrono::seconds default_timeout{10};

struct ReaderOptions {
    /// Decodes with NVDEC what it can, and the rest in software. It needs the CUDA back end.
    bool on_device = false;
    /// The decoder's threads, up to 1,024; 0 leaves the number to FFmpeg. NVDEC takes at most two. Each after the first
    /// delays the frames by one.
    std::size_t threads = 0;
    /// The frames that the program and its queued work hold at a time; at least 2.
    std::size_t held_frames = default_held_frames;
    /// Gives every pixel format that Rondo has as it is: packed YUV, 12 bits and Bayer mosaics too.
    bool as_stored = false;
    /// As `on_device` where there is an NVDEC, and only for codecs whose pixels are the same in every decoder.
    bool prefers_device = false;

    /// How long the source may be silent. Without it, `default_timeout` for a URL or a device, and for ever for a pipe.
    std::optional<std::chrono::duration<double>> timeout{};
    /// How long to try to get a URL or a device back after it has failed, or after a live one has ended.
    std::chrono::duration<double> reconnect{0};
    /// Decodes on a thread of its own, and drops the oldest frames while more than `live_frames` wait to be read.
    bool live = false;
    std::size_t live_frames = 2;  ///< Up to 1,024.
    /// As Reader::cancel, and also while the source is being opened.
    std::stop_token stop{};

    /// Its index among all the source's streams. By default, the video that is marked so, or else the first.
    std::optional<std::size_t> stream{};
    /// The path's name has a `%d` or `%0Nd`, and stands for pictures numbered from 0 to 4 on, at 25 a second.
    bool numbered = false;

    // The names are FFmpeg's. It chooses what is left empty.

    std::string container{};                                 ///< "rawvideo"
    std::map<std::string, std::string> container_options{};  ///< {{"rtsp_transport", "udp"}}; the protocol's too
    std::string decoder{};                                   ///< "libdav1d"
    std::map<std::string, std::string> decoder_options{};    ///< {{"skip_loop_filter", "all"}}
};

}  // namespace rondo::ffmpeg

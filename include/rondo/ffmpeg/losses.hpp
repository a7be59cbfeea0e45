#pragma once

extern "C" {
#include <libavutil/log.h>
}

#include <cstdarg>
#include <cstddef>
#include <string>

#include "rondo/export.hpp"

namespace rondo::ffmpeg {

/// What a source did not give whole. Not all damage can be counted, so `damage` may have a cause while the counts are
/// 0.
struct Losses {
    std::size_t missing_frames = 0;   ///< Those that a damaged file states and did not give; known at its end.
    std::size_t damaged_frames = 0;   ///< Those that the decoder patched up or refused.
    std::size_t damaged_packets = 0;  ///< Those that the container marks, and sound that does not decode.
    std::size_t dropped_frames = 0;   ///< In live mode.
    std::size_t reconnections = 0;
    std::string damage;  ///< "it is cut off, with 10 bytes of at least 12"

    bool any() const { return !damage.empty() || dropped_frames > 0 || reconnections > 0; }
};

/// The counts that are not 0: "92 frames missing, 1 damaged".
RONDO_API std::string to_string(const Losses& losses);

using LogCallback = void (*)(void* context, int level, const char* format, std::va_list values);

/// Lets the Readers that are opened from now on find the damage that FFmpeg only prints. It takes the place of
/// `av_log_set_callback`, which a library may not call unasked, and passes every message on to `next`.
RONDO_API void heed_messages(LogCallback next = av_log_default_callback);

}  // namespace rondo::ffmpeg

#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

/// What is wrong with the outline of a file, where its demuxer skips damage or ends early without an error: Matroska's
/// elements, a last chunk of MP4, AVI, FLV or Ogg that is cut short, and a further file behind `video_end`, where the
/// last packet ends. Empty if nothing is, and for any other `demuxer`. `file` is at its start.
std::string structural_damage(AVIOContext& file, std::string_view demuxer, std::int64_t video_end);

/// "it is cut off, with 10 bytes of at least 12"
std::string cut_off_at(std::int64_t size, std::int64_t needed);

}  // namespace rondo::ffmpeg

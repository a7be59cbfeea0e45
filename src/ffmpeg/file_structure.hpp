#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace rondo::ffmpeg {

/// What is wrong with the outline of a Matroska, MP4, AVI or Ogg file, whose demuxers skip damage and end early without
/// an error. Empty if nothing is, and for any other `demuxer`.
std::string structural_damage(const std::filesystem::path& path, std::string_view demuxer);

/// "it is cut off, with 10 bytes of at least 12"
std::string cut_off_at(std::uint64_t size, std::uint64_t needed);

}  // namespace rondo::ffmpeg

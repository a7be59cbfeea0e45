#pragma once

#include <cstdlib>
#include <filesystem>
#include <string>

#include "support/device_test.hpp"
#include "support/work_folder.hpp"

namespace rondo::test {

/// FFmpeg's filter for the mean of the last `frames`. With equal weights FFmpeg 7 rounds ties up, so one more frame has
/// none.
inline std::string tmix_filter(std::size_t frames) {
    return "tmix=frames=" + std::to_string(frames + 1) + ":weights='0 1'";
}

// Requirements.

inline std::string has_ffmpeg(const DeviceInfo&) {
    static const bool is_installed = WorkFolder().run("command -v ffmpeg").status == 0;
    return unless(is_installed, "FFmpeg is not installed");
}

inline std::string has_clips(const DeviceInfo&) {
    const char* folder = std::getenv("RONDO_CLIPS_DIR");
    return unless(folder != nullptr && *folder != '\0', "RONDO_CLIPS_DIR does not name the folder of clips");
}

inline std::string has_clips_and_ffmpeg(const DeviceInfo& info) {
    return has_clips(info).empty() ? has_ffmpeg(info) : has_clips(info);
}

inline std::string big_tests_on_clips(const DeviceInfo& info) {
    return are_big_tests_on() ? has_clips_and_ffmpeg(info) : big_tests(info);
}

inline std::filesystem::path clip_path(const std::string& name) {
    return std::filesystem::absolute(std::getenv("RONDO_CLIPS_DIR")) / name;
}

}  // namespace rondo::test

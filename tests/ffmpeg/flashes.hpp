#pragma once

// Videos that flash and beep together once a second, each time at another moment, to see whether they stay together.

#include "ffmpeg/video_files.hpp"

namespace rondo::test {

/// FFmpeg's input options. In second n, both come 0.08 s times (n + 1) in, up to n = 9.
std::string flashes_and_beeps(double video_seconds, double sound_seconds, int sample_rate = 48000);

std::vector<double> flash_times(const VideoFolder& folder, const std::string& name);
/// As a player finds them that counts samples from the first on.
std::vector<double> beep_times(const VideoFolder& folder, const std::string& name);
/// Checks that there are `count` of each, each beep within 50 ms of its flash.
void check_in_step(const VideoFolder& folder, const std::string& name, std::size_t count);
double seconds_of(const VideoFolder& folder, const std::string& name);

}  // namespace rondo::test

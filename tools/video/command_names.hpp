#pragma once

namespace rondo::tool {

/// The commands on videos. They are a program of their own, so that `rondo` starts without FFmpeg.
struct VideoCommand {
    const char* name;
    const char* help;
};

inline constexpr VideoCommand video_command{"video", "Process a video into a video, pictures or a NumPy array"};
inline constexpr VideoCommand scenes_command{"scenes", "List the cuts, fades and dissolves of a video"};
inline constexpr VideoCommand compare_command{"compare", "Measure how alike two videos are, by PSNR and SSIM"};
inline constexpr VideoCommand probe_command{"probe", "Describe a video, and count its frames"};

inline constexpr VideoCommand video_commands[] = {video_command, scenes_command, compare_command, probe_command};

}  // namespace rondo::tool

#include "files/clips.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "rondo/ffmpeg.hpp"
#include "support/bench.hpp"

namespace rondo::bench {

pid_t start_program(const std::vector<std::string>& words, std::optional<int> input_and_output) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](const auto& word) { return const_cast<char*>(word.c_str()); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int standard : {STDIN_FILENO, STDOUT_FILENO}) {
        if (input_and_output) posix_spawn_file_actions_adddup2(&actions, *input_and_output, standard);
    }
    pid_t child = 0;
    const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw Skipped(words[0] + " is not installed");
    return child;
}

void run_program(const std::vector<std::string>& words) {
    int status = 0;
    if (waitpid(start_program(words), &status, 0) < 0 || status != 0) throw std::runtime_error(words[0] + " failed");
}

LongClip::LongClip(const std::string& clip, std::size_t repeats) {
    const char* const clips = std::getenv("RONDO_CLIPS_DIR");
    if (clips == nullptr) throw Skipped("RONDO_CLIPS_DIR does not name the folder of clips");
    av_log_set_level(AV_LOG_FATAL);
    std::string folder = std::filesystem::absolute(std::filesystem::temp_directory_path()) / "rondo-bench-XXXXXX";
    if (mkdtemp(folder.data()) == nullptr) throw std::runtime_error("cannot make " + folder);
    folder_ = folder;
    try {
        run_program({"ffmpeg", "-nostdin", "-v", "error", "-stream_loop", std::to_string(repeats - 1), "-i",
                     fmt::format("file:{}/{}", clips, clip), "-map", "0:V:0", "-c", "copy", path()});
        frames_ = ffmpeg::Reader(Queue(Device::open()), path()).frame_count();
    } catch (...) {
        std::filesystem::remove_all(folder_);
        throw;
    }
}

LongClip::~LongClip() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
}

void expect_frames(std::size_t found, std::size_t expected) {
    if (found != expected) throw std::runtime_error(fmt::format("{} frames in place of {}", found, expected));
}

}  // namespace rondo::bench

#pragma once

// What the programs on video files share: the `rondo` command's, and the examples.

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <string>

#include "files/process.hpp"
#include "rondo/ffmpeg.hpp"

namespace rondo::files {

/// Has Readers heed FFmpeg's messages, which are shown only if `verbose`.
inline void set_up_messages(bool verbose) {
    av_log_set_level(verbose ? AV_LOG_INFO : AV_LOG_QUIET);
    ffmpeg::heed_messages();
}

/// @throws InvalidArgument if both are one file, under whatever names.
inline void check_distinct(const std::filesystem::path& input, const std::filesystem::path& output) {
    std::error_code missing;
    if (std::filesystem::is_regular_file(input, missing) && std::filesystem::equivalent(input, output, missing)) {
        throw InvalidArgument(fmt::format("{} is the input itself; give the output another name", output.string()));
    }
}

/// Counts frames on standard error: in one line on a terminal, else in a line every few seconds.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine() { clear(); }

    /// For PipelineOptions::progress. This must outlive the result.
    std::function<void(const ffmpeg::Progress&)> drawer() {
        return [this](const ffmpeg::Progress& progress) { draw(progress); };
    }

    void draw(const ffmpeg::Progress& progress) {
        if (progress.elapsed_seconds < next_seconds_) return;
        next_seconds_ = progress.elapsed_seconds + (is_terminal_ ? 0.2 : 5);
        std::string line = fmt::format("frame {}", progress.frames);
        if (progress.frames <= progress.expected_frames) {
            line +=
                fmt::format(" of {} ({}%)", progress.expected_frames, 100 * progress.frames / progress.expected_frames);
        }
        if (progress.frames > 1) line += fmt::format(", {:.1f} frames/s", rate_of(progress));
        clear();
        std::fputs((is_terminal_ ? line : line + "\n").c_str(), stderr);
        has_line_ = is_terminal_;
    }

    void clear() {
        if (std::exchange(has_line_, false)) std::fputs("\r\033[K", stderr);
    }

    /// Prints "30 frames of 161x121, 512.0 frames/s, on DEVICE (opencl)".
    void finish(const ffmpeg::Report& report, const Device& device) {
        clear();
        const std::size_t frames = report.progress.frames;
        const std::string line =
            fmt::format("{} {} of {}x{}, {:.1f} frames/s, on {} ({})\n", frames, frames == 1 ? "frame" : "frames",
                        report.format.width, report.format.height, rate_of(report.progress), device.info().name,
                        to_string(device.info().backend));
        std::fputs(line.c_str(), stderr);
    }

private:
    static double rate_of(const ffmpeg::Progress& progress) {
        return static_cast<double>(progress.frames) / progress.elapsed_seconds;
    }

    bool is_terminal_ = isatty(STDERR_FILENO) != 0;
    bool has_line_ = false;
    double next_seconds_ = 0;
};

/// Prints the notes and the problem on standard error. Returns whether the result is complete.
inline bool tell_outcome(const char* program, const ffmpeg::Report& report) {
    for (const std::string& note : report.notes) std::fprintf(stderr, "%s: note: %s\n", program, note.c_str());
    if (!report.is_complete()) std::fprintf(stderr, "%s: %s\n", program, report.problem.c_str());
    return report.is_complete();
}

}  // namespace rondo::files

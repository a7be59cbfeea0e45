#pragma once

// How the programs on video files start, report and end.

#include <chrono>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <functional>
#include <rondo/ffmpeg.hpp>

namespace example {

/// Lets FFmpeg print only if `verbose`, and makes an interrupt an error of `read_all`, so that destructors run.
void set_up_process(bool verbose);

/// @throws std::runtime_error if both are one file, under whatever names.
void check_distinct(const std::filesystem::path& input, const std::filesystem::path& output);

/// @throws std::system_error if standard output could not be written.
void flush_output();

/// Gives `take` every frame. The error of a damaged file is returned, for throwing once the good frames are saved.
///
/// @throws rondo::CorruptData if there is no frame at all.
[[nodiscard]] std::exception_ptr read_all(const rondo::ffmpeg::Reader& reader,
                                          const std::function<void(const rondo::ffmpeg::DecodedFrame&)>& take);

/// Counts frames on standard error: in one line on a terminal, else in a line every few seconds.
class Progress {
public:
    explicit Progress(std::size_t expected_frames);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { clear_line(); }

    void add_frame(const rondo::video::FrameFormat& format);
    /// Prints "30 frames of 161x121, 512.0 frames/s, on DEVICE (opencl)".
    void finish(const rondo::Device& device);

private:
    using Clock = std::chrono::steady_clock;

    double rate() const;
    void clear_line();

    std::size_t expected_frames_;
    bool is_terminal_;
    bool has_line_ = false;
    std::size_t frames_ = 0;
    rondo::video::FrameFormat first_format_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point next_report_ = start_;
};

}  // namespace example

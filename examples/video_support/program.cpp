#include "program.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <system_error>

#include "read_ahead.hpp"

namespace example {

namespace {

std::atomic<bool> is_interrupted = false;

/// A second signal ends the program at once.
void take_interrupt(int signal) {
    is_interrupted = true;
    std::signal(signal, SIG_DFL);
}

}  // namespace

void set_up_process(bool verbose) {
    av_log_set_level(verbose ? AV_LOG_INFO : AV_LOG_QUIET);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
        if (std::signal(signal, take_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);  // as under nohup
    }
    // A closed pipe and a limit on file sizes are write errors like any other.
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
}

void check_distinct(const std::filesystem::path& input, const std::filesystem::path& output) {
    std::error_code missing;
    if (std::filesystem::equivalent(input, output, missing)) {
        throw std::runtime_error(fmt::format("{} is the input itself; give the output another name", output.string()));
    }
}

void flush_output() {
    if (std::fflush(stdout) != 0) throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

std::exception_ptr read_all(const rondo::ffmpeg::Reader& reader,
                            const std::function<void(const rondo::ffmpeg::DecodedFrame&)>& take) {
    ReadAhead frames(reader);
    bool has_frames = false;
    try {
        while (const auto frame = frames.read()) {
            if (is_interrupted) throw std::runtime_error("interrupted");
            take(*frame);
            has_frames = true;
        }
    } catch (const rondo::CorruptData&) {
        if (!has_frames) throw;
        return std::current_exception();
    }
    if (!has_frames) throw rondo::CorruptData("the input's video has no frames");
    return nullptr;
}

Progress::Progress(std::size_t expected_frames)
    : expected_frames_(expected_frames), is_terminal_(isatty(STDERR_FILENO) != 0) {}

void Progress::add_frame(const rondo::video::FrameFormat& format) {
    if (++frames_ == 1) first_format_ = format;
    if (Clock::now() < next_report_) return;
    next_report_ = Clock::now() + std::chrono::milliseconds(is_terminal_ ? 200 : 5000);

    std::string line = fmt::format("frame {}", frames_);
    if (frames_ <= expected_frames_)
        line += fmt::format(" of {} ({}%)", expected_frames_, 100 * frames_ / expected_frames_);
    if (frames_ > 1) line += fmt::format(", {:.1f} frames/s", rate());
    clear_line();
    fmt::print(stderr, "{}{}", line, is_terminal_ ? "" : "\n");
    has_line_ = is_terminal_;
}

void Progress::finish(const rondo::Device& device) {
    clear_line();
    fmt::print(stderr, "{} frames of {}x{}, {:.1f} frames/s, on {} ({})\n", frames_, first_format_.width,
               first_format_.height, rate(), device.info().name, to_string(device.info().backend));
}

double Progress::rate() const {
    return static_cast<double>(frames_) / std::chrono::duration<double>(Clock::now() - start_).count();
}

void Progress::clear_line() {
    if (has_line_) std::fputs("\r\033[K", stderr);
    has_line_ = false;
}

}  // namespace example

#include "ffmpeg/read_ahead.hpp"

#include <algorithm>
#include <utility>

namespace rondo::ffmpeg {

namespace {

/// The rest of the Reader's `held_frames` are with the program, and in its transfers.
std::size_t frames_ahead(const Reader& reader) {
    return std::max<std::size_t>(reader.held_frames(), default_held_frames) - (default_held_frames - 2);
}

}  // namespace

ReadAhead::ReadAhead(const Reader& reader, std::optional<double> end_seconds)
    : reader_(reader), thread_([this, end_seconds](const std::stop_token& stop) {
          std::exception_ptr error;
          try {
              read_frames(end_seconds, stop);
          } catch (...) {
              error = std::current_exception();
          }
          const std::lock_guard lock(mutex_);
          has_ended_ = true;
          error_ = error;
          changed_.notify_one();
      }) {}

ReadAhead::~ReadAhead() {
    const std::lock_guard lock(mutex_);
    // A pipe or a server may never answer the read that is under way.
    if (!has_ended_ && !reader_.info().is_seekable) reader_.cancel();
}

void ReadAhead::read_frames(std::optional<double> end_seconds, const std::stop_token& stop) {
    while (std::optional<DecodedFrame> frame = reader_.read()) {
        if (end_seconds && frame->properties.seconds() >= *end_seconds) return;
        std::unique_lock lock(mutex_);
        frames_.push_back(std::move(*frame));
        changed_.notify_one();
        changed_.wait(lock, stop, [this] { return frames_.size() < frames_ahead(reader_); });
        if (stop.stop_requested()) return;
    }
}

std::optional<DecodedFrame> ReadAhead::read() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return has_ended_ || !frames_.empty(); });
    if (frames_.empty()) {
        if (error_) std::rethrow_exception(error_);
        return std::nullopt;
    }
    DecodedFrame frame = std::move(frames_.front());
    frames_.pop_front();
    changed_.notify_one();
    return frame;
}

}  // namespace rondo::ffmpeg

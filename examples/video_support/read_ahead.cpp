#include "read_ahead.hpp"

#include <utility>

namespace example {

namespace {

/// These count among the reader's `held_frames`.
constexpr std::size_t frames_ahead = 2;

}  // namespace

ReadAhead::ReadAhead(const rondo::ffmpeg::Reader& reader)
    : thread_([this, source = reader](const std::stop_token& stop) mutable {
          std::exception_ptr error;
          try {
              read_frames(source, stop);
          } catch (...) {
              error = std::current_exception();
          }
          const std::lock_guard lock(mutex_);
          has_ended_ = true;
          error_ = error;
          changed_.notify_one();
      }) {}

void ReadAhead::read_frames(rondo::ffmpeg::Reader& reader, const std::stop_token& stop) {
    while (std::optional<rondo::ffmpeg::DecodedFrame> frame = reader.read()) {
        std::unique_lock lock(mutex_);
        frames_.push_back(std::move(*frame));
        changed_.notify_one();
        changed_.wait(lock, stop, [this] { return frames_.size() < frames_ahead; });
        if (stop.stop_requested()) return;
    }
}

std::optional<rondo::ffmpeg::DecodedFrame> ReadAhead::read() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return has_ended_ || !frames_.empty(); });
    if (frames_.empty()) {
        if (error_) std::rethrow_exception(error_);
        return std::nullopt;
    }
    rondo::ffmpeg::DecodedFrame frame = std::move(frames_.front());
    frames_.pop_front();
    changed_.notify_one();
    return frame;
}

}  // namespace example

#include "ffmpeg/read/live_frames.hpp"

namespace rondo::ffmpeg {

LiveFrames::LiveFrames(FrameCursor& cursor, DamageLog& damage, std::size_t most_frames)
    : thread_([this, &cursor, &damage, most_frames] {
          std::exception_ptr failure;
          try {
              read_all(cursor, damage, most_frames);
          } catch (...) {
              failure = std::current_exception();
          }
          const std::lock_guard lock(mutex_);
          has_ended_ = true;
          failure_ = failure;
          changed_.notify_one();
      }) {}

void LiveFrames::read_all(FrameCursor& cursor, DamageLog& damage, std::size_t most_frames) {
    for (SourceFrame frame = cursor.read(); frame.frame; frame = cursor.read()) {
        const std::lock_guard lock(mutex_);
        if (frames_.size() == most_frames) {
            frames_.pop_front();
            damage.add_one(&Losses::dropped_frames);
        }
        frames_.push_back(std::move(frame));
        changed_.notify_one();
    }
}

SourceFrame LiveFrames::read() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return has_ended_ || !frames_.empty(); });
    if (frames_.empty()) {
        if (failure_) std::rethrow_exception(failure_);
        return {};
    }
    SourceFrame frame = std::move(frames_.front());
    frames_.pop_front();
    return frame;
}

}  // namespace rondo::ffmpeg

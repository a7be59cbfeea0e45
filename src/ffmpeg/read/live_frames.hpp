#pragma once

#include <condition_variable>
#include <thread>

#include "ffmpeg/read/frame_cursor.hpp"

namespace rondo::ffmpeg {

/// Reads a cursor on a thread of its own as fast as the frames come, and keeps only the newest few.
class LiveFrames {
public:
    /// Both must outlive it. Stop the source before dropping it.
    LiveFrames(FrameCursor& cursor, DamageLog& damage, std::size_t most_frames);

    /// As FrameCursor::read.
    SourceFrame read();

private:
    void read_all(FrameCursor& cursor, DamageLog& damage, std::size_t most_frames);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<SourceFrame> frames_;
    bool has_ended_ = false;
    std::exception_ptr failure_;
    std::jthread thread_;
};

}  // namespace rondo::ffmpeg

#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "rondo/ffmpeg/reader.hpp"

namespace rondo::ffmpeg {

/// Runs a Reader on a thread of its own, so that the decoder is fed while the program queues work.
class ReadAhead {
public:
    /// It ends before the first frame that begins at `end_seconds` or later.
    ReadAhead(const Reader& reader, std::optional<double> end_seconds);
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ~ReadAhead();

    /// As Reader::read.
    std::optional<DecodedFrame> read();

private:
    void read_frames(std::optional<double> end_seconds, const std::stop_token& stop);

    Reader reader_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<DecodedFrame> frames_;
    bool has_ended_ = false;
    std::exception_ptr error_;
    std::jthread thread_;
};

}  // namespace rondo::ffmpeg

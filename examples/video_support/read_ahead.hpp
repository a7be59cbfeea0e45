#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <optional>
#include <rondo/ffmpeg.hpp>
#include <thread>

namespace example {

/// Runs a Reader on a thread of its own, so that the decoder is fed while the program queues work or encodes.
class ReadAhead {
public:
    explicit ReadAhead(const rondo::ffmpeg::Reader& reader);

    /// As Reader::read.
    std::optional<rondo::ffmpeg::DecodedFrame> read();

private:
    void read_frames(rondo::ffmpeg::Reader& reader, const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<rondo::ffmpeg::DecodedFrame> frames_;
    bool has_ended_ = false;
    std::exception_ptr error_;
    std::jthread thread_;
};

}  // namespace example

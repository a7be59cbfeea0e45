#pragma once

// FFmpeg's messages, for a program that has called `heed_messages`.

#include <functional>
#include <string>

namespace rondo::ffmpeg {

bool are_messages_heeded();

/// While it lives, gives `take` the messages that report damage: a demuxer's, if `key` is its AVFormatContext, or a
/// decoder's, if `key` is its `opaque`. They come on any thread, one at a time, and as one printable line.
class MessageWatch {
public:
    MessageWatch(const void* key, std::function<void(const std::string&)> take);
    MessageWatch(const MessageWatch&) = delete;
    MessageWatch& operator=(const MessageWatch&) = delete;
    ~MessageWatch();

private:
    const void* key_;
    std::function<void(const std::string&)> take_;
};

}  // namespace rondo::ffmpeg

#pragma once

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

/// What a container says of a stream, apart from that container, which may change it or go away on another thread.
class StreamCopy {
public:
    StreamCopy();
    explicit StreamCopy(const AVStream& stream);
    StreamCopy(const StreamCopy& other) : StreamCopy(*other) {}
    StreamCopy& operator=(const StreamCopy&) = delete;

    AVStream& operator*() const { return *stream_; }
    AVStream* operator->() const { return stream_; }

private:
    OwnedContainer owner_;
    AVStream* stream_;
};

using SharedStream = std::shared_ptr<const StreamCopy>;

/// All but the index.
void copy_stream(const AVStream& from, AVStream& to);
/// "audio", "cover art" and so on.
std::string kind_of(const AVStream& stream);

}  // namespace rondo::ffmpeg

#pragma once

#include <exception>

#include "ffmpeg/read/messages.hpp"
#include "ffmpeg/read/source.hpp"

namespace rondo::ffmpeg {

/// A ByteSource as FFmpeg reads it, from its start.
class ByteReader {
public:
    /// Both must outlive it.
    ByteReader(const ByteSource& bytes, Watchdog& watchdog);
    ByteReader(const ByteReader&) = delete;
    ByteReader& operator=(const ByteReader&) = delete;
    ~ByteReader();

    AVIOContext& io() const { return *io_; }
    /// What the source threw, if anything.
    const std::exception_ptr& failure() const { return failure_; }

private:
    int read(std::span<std::uint8_t> into) noexcept;
    std::int64_t seek(std::int64_t offset, int whence) noexcept;

    const ByteSource& bytes_;
    Watchdog& watchdog_;
    AVIOContext* io_;
    std::int64_t position_ = 0;
    std::exception_ptr failure_;
};

/// One opening of a Source, in which no call waits longer than the timeout.
class Input {
public:
    /// `take_message` is as for a MessageWatch. Throws as Reader's constructor.
    Input(SharedSource source, std::function<void(const std::string&)> take_message);
    Input(const Input&) = delete;
    Input& operator=(const Input&) = delete;

    AVFormatContext& container() const { return *container_; }
    /// That of avformat_find_stream_info.
    int probing_status() const { return probing_status_; }
    bool is_seekable() const { return is_seekable_; }
    bool is_live() const { return is_live_; }
    /// Of a source that can seek, if it is one file.
    std::optional<std::int64_t> size() const;

    /// As av_read_frame and av_seek_frame.
    int read(AVPacket& packet);
    int seek(int stream, std::int64_t place, int flags);
    /// Throws what has stopped the source, if a call's `status` is not the fault of the data, nor their end.
    void check_source(int status);

private:
    void open(Dictionary& options);
    [[noreturn]] void refuse_opening(int status);
    void note_progress();

    SharedSource source_;
    Watchdog watchdog_;
    std::optional<ByteReader> bytes_;
    std::unique_ptr<AVFormatContext, FreeWith<avformat_close_input>> container_;
    std::optional<MessageWatch> messages_;
    bool is_open_ = false;
    int probing_status_ = 0;
    bool is_seekable_ = false;
    bool is_live_ = false;
    std::int64_t bytes_seen_ = 0;
};

}  // namespace rondo::ffmpeg

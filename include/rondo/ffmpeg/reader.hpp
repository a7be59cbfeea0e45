#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rondo/error.hpp"
#include "rondo/ffmpeg/losses.hpp"
#include "rondo/ffmpeg/properties.hpp"
#include "rondo/ffmpeg/reader_options.hpp"
#include "rondo/ffmpeg/source_info.hpp"
#include "rondo/queue.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::ffmpeg {

/// A Reader was stopped by `cancel`, or by its `stop` token.
class RONDO_API Cancelled : public Error {
public:
    using Error::Error;
};

/// A frame as the decoder left it, which may still refer to it. One of `host` and `device` is empty.
struct DecodedFrame {
    video::ConstHostFrame host;
    video::ConstDeviceFrame device;  ///< For work on the reader's queue.
    Properties properties;

    bool on_device() const { return !device.empty(); }
    const video::FrameFormat& format() const { return on_device() ? device.format() : host.format(); }
    /// Its place in the source, from 0.
    std::size_t number() const { return properties.origin.number; }
};

/// Fills the front of `into`, and returns how many bytes that were: 0 at the end.
using ReadBytes = std::function<std::size_t(std::span<std::uint8_t> into)>;
/// As `lseek`, with SEEK_SET or SEEK_END: returns the new position, or -1.
using SeekBytes = std::function<std::int64_t(std::int64_t offset, int whence)>;

/// Decodes a video into pinned memory, frame by frame. One thread uses it at a time; any may call `cancel`, `losses`
/// and `info`.
///
/// Frames come cropped as the file says, but not turned, and their format has all that the file says of them. An
/// unusual pixel format is converted on the host to the nearest usual one, alpha included. Times count from the
/// source's start.
class RONDO_API Reader {
public:
    /// `path` names a file or a pipe, whatever its characters. Cover art is not video.
    ///
    /// @throws FileError, which is also an InvalidArgument, if the file cannot be opened.
    /// @throws InvalidArgument if it has no video, or for an option that FFmpeg lacks.
    /// @throws CorruptData if FFmpeg cannot make it out.
    /// @throws Unsupported if FFmpeg has no decoder for it.
    Reader(const Queue& queue, const std::filesystem::path& path, const ReaderOptions& options = {});

    // These throw as the constructor does.

    /// Any protocol that FFmpeg has: "rtsp://camera/main". Messages leave out the password and the query.
    static Reader from_url(const Queue& queue, const std::string& url, const ReaderOptions& options = {});
    /// A capture device, such as "/dev/video0". `options.container` names its kind, which is "v4l2" by default.
    static Reader from_capture(const Queue& queue, const std::string& device, const ReaderOptions& options = {});
    /// The bytes of a file, without a copy. The view's owner is held.
    static Reader from_memory(const Queue& queue, const HostView<const std::uint8_t>& bytes,
                              const ReaderOptions& options = {});
    /// The bytes of a file in a container, which is copied or moved. A view such as `std::span` is borrowed.
    template <std::ranges::contiguous_range Bytes>
        requires(sizeof(std::ranges::range_value_t<Bytes>) == 1)
    static Reader from_memory(const Queue& queue, Bytes bytes, const ReaderOptions& options = {}) {
        const auto owner = std::make_shared<const Bytes>(std::move(bytes));
        const auto* data = reinterpret_cast<const std::uint8_t*>(std::ranges::data(*owner));
        return from_memory(queue, HostView<const std::uint8_t>::wrap(data, std::ranges::size(*owner), owner), options);
    }
    /// Without `seek`, it is read like a pipe. One thread at a time calls them, and what they throw is passed on.
    static Reader from_stream(const Queue& queue, ReadBytes read, SeekBytes seek = {},
                              const ReaderOptions& options = {});

    // No move: a handle is never empty.
    Reader(const Reader&) = default;
    Reader& operator=(const Reader&) = default;

    /// The next frame to be shown, or nothing at the end. Waits while the queue is `held_frames` behind.
    ///
    /// @throws CorruptData in place of the end of a damaged or cut-off source, so after all that can be decoded.
    /// @throws FileError in the same place, if the source fails or is silent for its timeout.
    /// @throws Cancelled from `cancel` on.
    [[nodiscard]] std::optional<DecodedFrame> read();

    // Seeking gives the frames and times that reading from the start does. A pipe or a live stream can only go forward:
    // anything else is Unsupported there.

    /// Makes that frame, counted from 0, the next to be read. `frame_count()` is the end.
    ///
    /// @throws InvalidArgument for a greater number.
    void seek_frame(std::size_t number);
    /// The same for the frame that is showing at that time: the first if it is earlier, the end if it is later.
    void seek(double seconds);
    /// The frames of those numbers, in that order and on the host. Those of different key frames are decoded side by
    /// side, on `threads` threads. It counts the frames first, and does not move the Reader.
    ///
    /// @throws InvalidArgument for a number from `frame_count()` on.
    [[nodiscard]] std::vector<DecodedFrame> read_frames(std::span<const std::size_t> numbers);
    /// The frames that reading from the start gives. The first call goes through the whole file.
    std::size_t frame_count();
    /// The number of the frame that `seek` would go to, without moving. It needs a source that can seek.
    std::size_t frame_number_at(double seconds);
    /// The frames that decoding can start from, in rising order and from 0: the places to split a file's work at. It
    /// counts the frames first.
    std::vector<std::size_t> key_frames();
    /// When the last frame ends, in seconds.
    double duration();
    /// The count that the file states, or an estimate from its length in time; 0 if it has neither.
    std::size_t expected_frames() const;

    /// Ends a call that waits for the source, and refuses all later ones.
    void cancel() const;
    /// In what has been read so far.
    Losses losses() const;
    const SourceInfo& info() const;
    std::size_t held_frames() const;
    const Queue& queue() const;

private:
    friend class Writer;
    struct State;
    explicit Reader(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

}  // namespace rondo::ffmpeg

#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>

#include "rondo/ffmpeg/decoder_pool.hpp"
#include "rondo/ffmpeg/properties.hpp"
#include "rondo/queue.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::ffmpeg {

struct ReaderOptions {
    /// Decodes with NVDEC what it can, and the rest in software. It needs the CUDA back end.
    bool on_device = false;
    /// The software decoder's threads; 0 leaves the number to FFmpeg.
    std::size_t threads = 0;
    /// The frames that the program and its queued work hold at a time; at least 2.
    std::size_t held_frames = default_held_frames;
    /// Gives every pixel format that Rondo has as it is: packed YUV, 12 bits and Bayer mosaics too.
    bool as_stored = false;
};

/// A frame as the decoder left it, which may still refer to it. One of `host` and `device` is empty.
struct DecodedFrame {
    video::ConstHostFrame host;
    video::ConstDeviceFrame device;  ///< For work on the reader's queue.
    Properties properties;

    bool on_device() const { return !device.empty(); }
    const video::FrameFormat& format() const { return on_device() ? device.format() : host.format(); }
};

/// Decodes the video of a file into pinned memory, frame by frame. One thread uses it at a time.
///
/// Frames come cropped as the file says, but not turned, and their format has all that the file says of them. An
/// unusual pixel format is converted on the host to the nearest usual one, alpha included.
class RONDO_API Reader {
public:
    /// `path` names a file, whatever its characters. Cover art is not video.
    ///
    /// @throws InvalidArgument if the file cannot be opened, or has no video.
    /// @throws CorruptData if FFmpeg cannot make it out.
    /// @throws Unsupported if FFmpeg has no decoder for it.
    Reader(const Queue& queue, const std::filesystem::path& path, const ReaderOptions& options = {});

    // No move: a handle is never empty.
    Reader(const Reader&) = default;
    Reader& operator=(const Reader&) = default;

    /// The next frame to be shown, or nothing at the end. Waits while the queue is `held_frames` behind.
    ///
    /// @throws CorruptData in place of the end of a damaged or cut-off file, so after all that can be decoded.
    [[nodiscard]] std::optional<DecodedFrame> read();

    /// The count that the file states, or an estimate from its length in time; 0 if it has neither.
    std::size_t expected_frames() const;

private:
    friend class Writer;
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace rondo::ffmpeg

#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
}

#include <cstddef>
#include <memory>

#include "rondo/device.hpp"

namespace rondo::ffmpeg {

/// The frames that a program is taken to hold at a time, with those in transfers, unless it says otherwise.
inline constexpr std::size_t default_held_frames = 6;

/// A HostPool for one decoder to write its frames into, so that they go to the device from where they were decoded.
///
/// It follows the stream's size, and grows rather than make the decoder wait. Frames may outlive the pool and the
/// decoder. FFmpeg allocates as usual for decoders without AV_CODEC_CAP_DR1, for hardware frames, for pixel formats
/// that Rondo lacks, and once the last handle of the pool is gone. Memory is zeroed before a decoder first gets it.
class RONDO_API DecoderPool {
public:
    /// With the first frame it allocates what the decoder is expected to hold, and `held_frames` more.
    explicit DecoderPool(const Device& device, std::size_t held_frames = default_held_frames);

    // No move: a handle is never empty.
    DecoderPool(const DecoderPool&) = default;
    DecoderPool& operator=(const DecoderPool&) = default;

    /// Sets the `get_buffer2` and `opaque` of `decoder`.
    ///
    /// @throws InvalidArgument if it is open already, or has either of its own.
    void attach(AVCodecContext& decoder) const;

    /// For a program's own `get_buffer2` to call, on any thread. Returns 0 or an AVERROR.
    int get_buffer(AVCodecContext& decoder, AVFrame& frame, int flags) const noexcept;

    /// The frames of the present size that exist.
    std::size_t allocated() const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace rondo::ffmpeg

#pragma once

#include "ffmpeg/demuxer.hpp"
#include "ffmpeg/packet_history.hpp"
#include "rondo/ffmpeg/reader.hpp"

namespace rondo::ffmpeg {

/// The frames of a demuxer's video. It decodes on past damage, and remembers it.
///
/// Most of FFmpeg's decoders report damage only when told to stop at it, and then they drop good frames too. So one
/// runs that way until its first error, and a forgiving one takes over from an earlier key frame. Software takes over
/// from NVDEC in the same way.
class Decoder {
public:
    /// `demuxer` must outlive it. Without a pool, frames are in FFmpeg's own memory.
    Decoder(Demuxer& demuxer, const Device& device, const ReaderOptions& options, std::optional<DecoderPool> pool);

    /// Null from the end on.
    OwnedFrame next();
    /// What is wrong with the frames so far, if anything.
    const std::string& damage() const { return damage_; }

private:
    enum class Mode : std::uint8_t { on_device, strict, forgiving };

    void start(Mode mode);
    int send_packet();
    void take_failure(int status);
    void report(std::string_view cause);

    Demuxer& demuxer_;
    Device device_;
    ReaderOptions options_;
    std::optional<DecoderPool> pool_;
    const AVCodec* codec_;

    Mode mode_ = Mode::strict;
    OwnedCodec context_;
    PacketHistory history_;
    std::size_t frames_delivered_ = 0;
    std::size_t failures_since_packet_ = 0;
    std::string damage_;
};

}  // namespace rondo::ffmpeg

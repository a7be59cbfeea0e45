#pragma once

extern "C" {
#include <libavutil/audio_fifo.h>
#include <libswresample/swresample.h>
}

#include <functional>

#include "ffmpeg/write/track.hpp"

namespace rondo::ffmpeg {

/// A break in the sound's times that is longer than this, in seconds, is made good: up to `longest_silence` by silence.
inline constexpr double least_sound_break = 0.025;
inline constexpr double longest_silence = 10;

/// An encoder for sound like `wanted`, with its rate and channels exactly or else as near as the codec has them. Null
/// if none opens.
OwnedCodec open_sound_encoder(const AVCodec* codec, const AVCodecParameters& wanted, bool is_exact);

/// A packet of silence that may stand between any two of such a stream; null if the codec has none.
OwnedPacket silent_packet(const AVCodecParameters& stream);

/// Encodes sound of any rate and layout, without gaps or overlaps.
class SoundEncoder {
public:
    /// `take` gets the packets, with their time base.
    SoundEncoder(OwnedCodec encoder, std::function<void(OwnedPacket)> take);

    /// Whether sound at that time of the file is near enough to go on with.
    bool reaches(double start) const { return !end_ || start - *end_ < longest_silence; }
    /// `start` is its time in the file. False if it cannot be converted.
    bool add(AVFrame& frame, double start, const Placement& placement);
    void end();

private:
    bool prepare_resampler(const AVFrame& frame);
    void resample(const AVFrame* frame);
    OwnedFrame new_samples(int count) const;
    void encode(int least_samples);
    void send(const AVFrame* frame);

    OwnedCodec encoder_;
    std::function<void(OwnedPacket)> take_;
    std::unique_ptr<SwrContext, FreeWith<swr_free>> resampler_;
    OwnedFrame input_ = new_frame();  ///< What the resampler takes; it has no samples.
    std::unique_ptr<AVAudioFifo, FreeWith<av_audio_fifo_free>> samples_;
    std::optional<double> end_;  ///< Of all that was added.
    std::int64_t next_timestamp_ = 0;
};

}  // namespace rondo::ffmpeg

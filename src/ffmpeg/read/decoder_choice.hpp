#pragma once

// Which of FFmpeg's decoders a stream gets, and what they can be trusted with.

#include "ffmpeg/read/source.hpp"

namespace rondo::ffmpeg {

/// Throws as Reader's constructor if there is none.
const AVCodec& software_decoder_for(const AVStream& stream, const Source& source);
/// Null if the stream is not for NVDEC, or the options do not ask for it.
const AVCodec* device_decoder_for(const AVStream& stream, const ReaderOptions& options, const Device& device);

/// Whether the stream has alpha that `decoder` does not give.
bool misses_alpha(const AVStream& stream, const AVCodec& decoder);
/// Whether it is one of the codecs with key frames and predicted ones, whose decoders forget all when flushed.
bool is_common_predictive(AVCodecID id);
/// Whether the decoder passes over some damage in silence, unless it is told to stop at it.
bool hides_damage(const AVCodec& decoder);
/// Whether FFmpeg can end the process if such a decoder stops at damage while it has a thread for each frame.
bool stops_unsafely_with_frame_threads(AVCodecID id);

}  // namespace rondo::ffmpeg

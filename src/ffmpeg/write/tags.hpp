#pragma once

// Properties, onto FFmpeg's encoders, frames and streams.

#include <vector>

#include "ffmpeg/formats.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

// These take the result of `with_tags_for`.
void tag_encoder(AVCodecContext& encoder, const Properties& properties);
void tag_frame(AVFrame& frame, const Properties& properties);
void tag_stream(AVStream& stream, const Properties& properties);

/// The names of the tags of `wanted` that `stored` has lost, for frames like `picture`.
std::vector<std::string_view> lost_tags(const Picture& picture, const Properties& wanted, const Properties& stored);

}  // namespace rondo::ffmpeg

#pragma once

// Properties, from and to FFmpeg's frames and streams.

#include <vector>

#include "ffmpeg/demuxer.hpp"
#include "ffmpeg/formats.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

/// Fills in the colour tags that only the container has.
void inherit_tags(AVFrame& frame, const AVStream& stream);

/// `previous` gives what a stream says only now and then, and the time of a frame that has none.
Properties properties_of(AVFrame& frame, const Demuxer& demuxer, const std::optional<Properties>& previous);

/// `properties` with a matrix, range and siting that are true of `picture`.
Properties with_tags_for(const Picture& picture, Properties properties);

// These take the result of `with_tags_for`.
void tag_encoder(AVCodecContext& encoder, const Properties& properties);
void tag_frame(AVFrame& frame, const Properties& properties);
void tag_stream(AVStream& stream, const Properties& properties);

/// The names of the tags of `wanted` that `stored` has lost, for frames like `picture`.
std::vector<std::string_view> lost_tags(const Picture& picture, const Properties& wanted, const Properties& stored);

}  // namespace rondo::ffmpeg

#pragma once

#include <map>
#include <string>

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

using Settings = std::map<std::string, std::string>;

/// The options to open `codec` with: the user's, over defaults for a quality that shows no loss at a fair speed.
Settings encoder_settings(const AVCodec& codec, AVPixelFormat pixels, const Properties& tags, Settings given);

bool can_keep_captions(const AVCodec& encoder);

/// Whether the encoder is done with a frame's memory once it has given its packets, and reads nothing beside the rows.
bool borrows_frames(const AVCodecContext& encoder);

}  // namespace rondo::ffmpeg

#pragma once

// What FFmpeg's frames and streams say of a picture, as Properties and as a frame's format.

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/properties.hpp"
#include "rondo/video/frame_format.hpp"

namespace rondo::ffmpeg {

/// Fills in the colour tags that only the container has.
void inherit_tags(AVFrame& frame, const AVStream& stream);

/// All that the frame alone says, but for its times.
Properties tags_of(const AVFrame& frame);
/// `previous` gives what a stream says only now and then, and the time of a frame that has none.
/// `stream` is a Reader's copy, whose `r_frame_rate` is the nominal rate.
Properties properties_of(AVFrame& frame, const AVStream& stream, const std::optional<Properties>& previous);
/// A frame that has none follows the one before.
std::int64_t timestamp_of(const AVFrame& frame, std::int64_t end_of_previous);
/// `stated`, or a frame's period if that makes no sense.
std::int64_t duration_for(std::int64_t stated, const AVStream& stream);
/// Unspecified where neither the codec nor the container tells.
video::Fields fields_of(const AVFrame& frame, const AVStream& stream);

/// `format` with the light, fields, pixel aspect and orientation of `tags`. Their defaults leave a part unspecified.
video::FrameFormat described_by(const Properties& tags, video::FrameFormat format);
/// For HDR, MaxCLL, else the mastering display's peak, else 1,000; and 0 for SDR.
float peak_nits_of(const Properties& tags);

video::Fields fields_for(FieldOrder order);
FieldOrder field_order_for(video::Fields fields);

}  // namespace rondo::ffmpeg

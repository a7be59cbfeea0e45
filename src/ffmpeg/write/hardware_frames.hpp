#pragma once

// For the encoders that take frames only in their own device's memory, such as VA-API's.

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

bool is_hardware_format(AVPixelFormat format);
bool needs_hardware_frames(const AVCodec& encoder);

/// Opens the default device of its kind for `encoder`, whose `pix_fmt` is that of the frames on the host. Returns an
/// AVERROR, or 0.
int give_hardware_frames(AVCodecContext& encoder);
/// A copy of `frame` on that device.
OwnedFrame in_hardware_frame(const AVCodecContext& encoder, const AVFrame& frame);

}  // namespace rondo::ffmpeg

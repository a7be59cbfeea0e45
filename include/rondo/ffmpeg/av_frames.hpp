#pragma once

extern "C" {
#include <libavutil/frame.h>
}

#include <optional>

#include "rondo/video/frame.hpp"

namespace rondo::ffmpeg {

/// The format with the same samples, if Rondo has one. A yuvj format gives its plain twin.
RONDO_API std::optional<video::PixelFormat> pixel_format(AVPixelFormat format);
/// AV_PIX_FMT_NONE if this FFmpeg has none.
RONDO_API AVPixelFormat av_pixel_format(video::PixelFormat format);

/// The pixels of `frame`, without a copy, and less its `crop_*` fields.
///
/// The result holds a reference to the frame's buffers, so `frame` may be reused at once. A frame that has none is
/// borrowed: keep its memory alive.
///
/// Without a tag, the matrix goes by the primaries, or else is BT.709 above 1279x576 and BT.601 up to it; the range is
/// limited, but full for grey and yuvj; chroma is sited left, but in the centre for yuvj. The rest of the format is
/// unspecified unless the frame's own fields and side data give it.
///
/// @throws Unsupported, naming it, for a pixel format that Rondo lacks.
/// @throws InvalidArgument for a hardware frame, or planes that are too short.
RONDO_API video::ConstHostFrame host_frame(const AVFrame& frame);

}  // namespace rondo::ffmpeg

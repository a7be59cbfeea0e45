#pragma once

// The border that a container hides: Matroska's PixelCrop, QuickTime's clean aperture.

#include "ffmpeg/av.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::ffmpeg {

/// The part of a frame of `stream` that is shown. It is the whole if the crop would leave nothing.
video::Rectangle shown_part(const AVStream& stream, const video::FrameFormat& format);

/// Whether Frame::crop takes `part`.
bool is_viewable(const video::FrameFormat& format, const video::Rectangle& part);

/// An odd corner swaps the fields, and the colours of a mosaic.
video::FrameFormat format_of_part(const video::FrameFormat& format, const video::Rectangle& part);

/// Copies a part that is not viewable to a frame of `format_of_part`. Chroma is interpolated, within each field.
void copy_part(const video::ConstHostFrame& from, const video::Rectangle& part, const video::HostFrame& to);

}  // namespace rondo::ffmpeg

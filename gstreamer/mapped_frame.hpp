#pragma once

#include <gst/video/video.h>

#include "rondo/video/frame.hpp"

namespace rondo::gstreamer {

/// A view of a buffer's own memory, by its GstVideoMeta or else by `info`. The buffer stays mapped while a copy of the
/// view, or a transfer, uses it.
///
/// @throws CorruptData if the buffer does not hold such a frame.
video::HostFrame map_frame(GstBuffer* buffer, const GstVideoInfo& info, const video::FrameFormat& format,
                           GstMapFlags access);

}  // namespace rondo::gstreamer

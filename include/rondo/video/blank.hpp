#pragma once

// Stand-ins for the frames that have not come yet, as the work of a Preparation needs them.

#include "rondo/video/frame.hpp"
#include "rondo/video/frame_window.hpp"

namespace rondo::video {

/// A new frame, whose bytes `queue` sets to zero.
RONDO_API DeviceFrame blank_frame(const Queue& queue, const FrameFormat& format);

/// A window on such frames, with every frame of `shape` present.
///
/// @throws InvalidArgument for a shape of more than `max_window_frames`.
RONDO_API FrameWindow blank_window(const Queue& queue, const FrameFormat& format, WindowShape shape);

}  // namespace rondo::video

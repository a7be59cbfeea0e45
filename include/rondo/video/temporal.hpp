#pragma once

// Operations over time, sample by sample, for every pixel format. Those on a window run on its queue. `out` has the
// format of the input and shares no memory with it, or the call throws InvalidArgument. The bytes between its rows are
// not touched.

#include "rondo/video/frame_window.hpp"

namespace rondo::video {

/// The mean of the window's frames, repeats included. Integers are rounded as by FFmpeg 5.1's `tmix`.
RONDO_API void mean(const FrameWindow& window, const DeviceFrame& out);

/// The median of the window's frames, repeats included. Of an even number, it is the upper of the middle two.
RONDO_API void median(const FrameWindow& window, const DeviceFrame& out);

/// `|a - b|`.
RONDO_API void difference(const Queue& queue, const ConstDeviceFrame& a, const ConstDeviceFrame& b,
                          const DeviceFrame& out);
/// The same of the present frame and the one before it, which the window's shape must have.
RONDO_API void difference(const FrameWindow& window, const DeviceFrame& out);

}  // namespace rondo::video

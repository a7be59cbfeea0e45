#pragma once

// Frames move as their planes lie, with no host copy, and the bytes between rows are not touched. The two sides must
// agree in pixel format, size and colour, or the call throws InvalidArgument; a Chain converts.

#include "rondo/queue.hpp"
#include "rondo/video/frame.hpp"

namespace rondo::video {

/// `from` must stay unchanged until the event; the owners of its views are held that long.
RONDO_API Event upload(const Queue& queue, const ConstHostFrame& from, const DeviceFrame& to);
/// `to` holds the frame from the event on.
RONDO_API Event download(const Queue& queue, const ConstDeviceFrame& from, const HostFrame& to);
RONDO_API void copy(const Queue& queue, const ConstDeviceFrame& from, const DeviceFrame& to);

}  // namespace rondo::video

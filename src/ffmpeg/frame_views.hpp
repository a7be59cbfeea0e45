#pragma once

// One frame's memory, seen as an AVFrame and as a video::Frame.

#include <array>

#include "ffmpeg/formats.hpp"
#include "rondo/queue.hpp"

namespace rondo::ffmpeg {

/// `host_frame` and `device_frame`, described by no more than their matrix, range and siting.
video::ConstHostFrame view_on_host(const char* action, const AVFrame& frame);
video::ConstDeviceFrame view_on_device(const char* action, const Queue& queue, const AVFrame& frame);

/// An AVFrame that borrows the pixels of `frame`, and has no buffers.
OwnedFrame borrowing_frame(const video::ConstHostFrame& frame);

/// A new reference to the buffers of `frame`; null if it has none.
std::shared_ptr<const void> reference_to(const AVFrame& frame);

/// The memory of one of an AVFrame's planes, from its lowest row to the end of its last sample.
struct PlaneMemory {
    std::uint8_t* lowest = nullptr;
    std::size_t size = 0;
    std::ptrdiff_t pitch = 0;
};

/// @throws InvalidArgument, naming `action`, for a plane that is missing, or whose rows overlap.
PlaneMemory plane_memory(const char* action, const AVFrame& frame, const video::FrameFormat& format, std::size_t plane);

/// What the `crop_*` fields leave. @throws InvalidArgument if they exceed the frame.
video::Rectangle visible_part(const char* action, const AVFrame& frame);

}  // namespace rondo::ffmpeg

#pragma once

#include <gst/video/video.h>

#include "rondo/video/frame_format.hpp"

namespace rondo::gstreamer {

/// What `caps`, of which `info` was made, say of the colour. The rest is what GStreamer's own elements assume.
///
/// @throws Unsupported for RGB of limited range.
video::Colour colour_of(const GstCaps* caps, const GstVideoInfo& info);

/// Makes a copy of the input's caps true of `output`. Several tags share a name of Rondo's, so each of the input's
/// stays while it has the same meaning.
///
/// @throws Unsupported for a matrix or a siting that caps cannot state.
void state_colour(GstCaps* caps, const GstVideoInfo& input_info, const video::FrameFormat& input,
                  const video::FrameFormat& output);

}  // namespace rondo::gstreamer

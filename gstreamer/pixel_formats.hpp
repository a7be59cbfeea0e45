#pragma once

#include <gst/video/video.h>

#include <optional>

#include "owned.hpp"
#include "rondo/video/pixel_format.hpp"

namespace rondo::gstreamer {

/// The two may have their planes in different orders.
std::optional<video::PixelFormat> pixels_for(GstVideoFormat format);
std::optional<GstVideoFormat> video_format_for(video::PixelFormat pixels);

/// Raw video in system memory, in every format that both libraries have.
Owned<GstCaps> supported_caps();

}  // namespace rondo::gstreamer

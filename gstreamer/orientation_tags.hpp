#pragma once

#include <optional>

#include "owned.hpp"
#include "rondo/video/presentation.hpp"

namespace rondo::gstreamer {

/// The `image-orientation` of a tag event, if it has a valid one.
std::optional<video::FrameOrientation> orientation_in(GstEvent* tags);

/// A tag event like `tags` that has this one, which must be of whole quarter turns.
Owned<GstEvent> with_orientation(GstEvent* tags, const video::FrameOrientation& orientation);

}  // namespace rondo::gstreamer

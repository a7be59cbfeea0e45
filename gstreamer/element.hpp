#pragma once

#include <gst/gst.h>

namespace rondo::gstreamer {

/// Adds the element `rondo` to a plugin, or with none to this process.
gboolean register_element(GstPlugin* plugin);

}  // namespace rondo::gstreamer

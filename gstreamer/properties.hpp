#pragma once

#include <gst/gst.h>

#include "settings.hpp"

namespace rondo::gstreamer {

void install_properties(GObjectClass* type);
void write_property(Settings& settings, guint id, const GValue* value);
void read_property(const Settings& settings, guint id, GValue* value);

}  // namespace rondo::gstreamer

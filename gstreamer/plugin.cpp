#include "element.hpp"

GST_PLUGIN_DEFINE(GST_VERSION_MAJOR, GST_VERSION_MINOR, rondo, "Video filters on CUDA and OpenCL",
                  rondo::gstreamer::register_element, RONDO_VERSION, GST_LICENSE_UNKNOWN, "Rondo",
                  "Unknown package origin")

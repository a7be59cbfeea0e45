#pragma once

#include <gst/gst.h>

#include "rondo/error.hpp"

namespace rondo::gstreamer {

/// There are no caps that both the element and its neighbours can work with.
class NotNegotiated : public Error {
public:
    using Error::Error;
};

/// Posts the exception that is being handled as an error, and gives the flow that it ends the stream with.
GstFlowReturn post_current_error(GstElement* element);

/// Asks the pipeline to work its latency out again.
void post_new_latency(GstElement* element);

}  // namespace rondo::gstreamer

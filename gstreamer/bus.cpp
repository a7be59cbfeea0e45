#include "bus.hpp"

namespace rondo::gstreamer {

GstFlowReturn post_current_error(GstElement* element) {
    const auto post = [&](GQuark domain, int code, const std::exception& error) {
        gst_element_message_full(element, GST_MESSAGE_ERROR, domain, code, g_strdup(error.what()), nullptr,
                                 __FILE_NAME__, "rondo", __LINE__);
    };
    try {
        throw;
    } catch (const NotNegotiated& error) {
        post(GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION, error);
        return GST_FLOW_NOT_NEGOTIATED;
    } catch (const CorruptData& error) {
        post(GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, error);
    } catch (const InvalidArgument& error) {
        post(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_SETTINGS, error);
    } catch (const std::exception& error) {
        post(GST_LIBRARY_ERROR, GST_LIBRARY_ERROR_FAILED, error);
    }
    return GST_FLOW_ERROR;
}

void post_new_latency(GstElement* element) {
    gst_element_post_message(element, gst_message_new_latency(GST_OBJECT(element)));
}

}  // namespace rondo::gstreamer

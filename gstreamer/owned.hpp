#pragma once

#include <gst/gst.h>

#include <memory>
#include <string>

namespace rondo::gstreamer {

struct Release {
    void operator()(gchar* text) const { g_free(text); }

    template <class T>
    void operator()(T* object) const {
        if constexpr (requires { object->mini_object; }) {
            gst_mini_object_unref(&object->mini_object);
        } else {
            gst_object_unref(object);
        }
    }
};

/// One reference to an object of GStreamer's, or a string of GLib's.
template <class T>
using Owned = std::unique_ptr<T, Release>;

inline std::string text_of(const GstCaps* caps) {
    return Owned<gchar>(gst_caps_to_string(caps)).get();
}

}  // namespace rondo::gstreamer

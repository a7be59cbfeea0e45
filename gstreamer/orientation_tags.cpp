#include "orientation_tags.hpp"

#include <fmt/format.h>

#include <cmath>

namespace rondo::gstreamer {

namespace {

/// As in Rondo, the mirror comes first and the turn is clockwise.
std::string tag_of(const video::FrameOrientation& orientation) {
    return fmt::format("{}rotate-{}", orientation.mirrored ? "flip-" : "", std::lround(orientation.clockwise_degrees));
}

GstTagList* list_in(GstEvent* tags) {
    GstTagList* list = nullptr;
    gst_event_parse_tag(tags, &list);
    return list;
}

}  // namespace

std::optional<video::FrameOrientation> orientation_in(GstEvent* tags) {
    const gchar* tag = nullptr;
    if (!gst_tag_list_peek_string_index(list_in(tags), GST_TAG_IMAGE_ORIENTATION, 0, &tag)) return std::nullopt;
    for (const bool mirrored : {false, true}) {
        for (const double degrees : {0, 90, 180, 270}) {
            if (tag_of({mirrored, degrees}) == tag) return video::FrameOrientation{mirrored, degrees};
        }
    }
    return std::nullopt;
}

Owned<GstEvent> with_orientation(GstEvent* tags, const video::FrameOrientation& orientation) {
    GstTagList* list = gst_tag_list_copy(list_in(tags));
    gst_tag_list_add(list, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, tag_of(orientation).c_str(), nullptr);
    Owned<GstEvent> changed(gst_event_new_tag(list));
    gst_event_set_seqnum(changed.get(), gst_event_get_seqnum(tags));
    return changed;
}

}  // namespace rondo::gstreamer

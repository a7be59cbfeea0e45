#include "metas.hpp"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace rondo::gstreamer {

namespace {

using video::Point;

struct Dependence {
    bool on_places = false;
    bool on_colour = false;
    bool on_other = false;
};

Dependence dependence_of(GType api) {
    // Its rectangles are in the frame's pixels, though it has no tag that says so.
    Dependence depends{.on_places = api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE};
    for (const gchar* const* tags = gst_meta_api_type_get_tags(api); tags != nullptr && *tags != nullptr; ++tags) {
        const std::string_view tag = *tags;
        if (tag == GST_META_TAG_VIDEO_SIZE_STR || tag == GST_META_TAG_VIDEO_ORIENTATION_STR) {
            depends.on_places = true;
        } else if (tag == GST_META_TAG_VIDEO_COLORSPACE_STR) {
            depends.on_colour = true;
        } else if (tag != GST_META_TAG_VIDEO_STR) {
            depends.on_other = true;
        }
    }
    return depends;
}

/// Whether the whole picture goes to the whole picture, the same way up.
bool only_scales(const Conversion& conversion) {
    const video::Mapping& mapping = conversion.mapping();
    const auto& [input, output] = conversion.formats();
    const Point corner = mapping.to_output({static_cast<double>(input.width), static_cast<double>(input.height)});
    return !mapping.warp && !mapping.swaps_axes && mapping.offset == Point{} &&
           std::round(corner.x) == static_cast<double>(output.width) &&
           std::round(corner.y) == static_cast<double>(output.height);
}

/// The box around its corners, as far as that is in the picture.
void carry_region(const Conversion& conversion, const GstVideoRegionOfInterestMeta& region, GstBuffer* output) {
    Point low{HUGE_VAL, HUGE_VAL};
    Point high{-HUGE_VAL, -HUGE_VAL};
    for (const double across : {0U, region.w}) {
        for (const double down : {0U, region.h}) {
            const Point corner = conversion.mapping().to_output({region.x + across, region.y + down});
            low = {std::fmin(low.x, corner.x), std::fmin(low.y, corner.y)};
            high = {std::fmax(high.x, corner.x), std::fmax(high.y, corner.y)};
        }
    }
    const auto span = [](double from, double to, int side) {
        // The slack keeps an edge that is whole but for rounding from taking in another pixel.
        constexpr double slack = 1e-6;
        return std::pair(static_cast<guint>(std::clamp<double>(std::floor(from + slack), 0, side)),
                         static_cast<guint>(std::clamp<double>(std::ceil(to - slack), 0, side)));
    };
    const auto [left, right] = span(low.x, high.x, conversion.output_info().width);
    const auto [top, bottom] = span(low.y, high.y, conversion.output_info().height);
    if (left >= right || top >= bottom) return;

    GstVideoRegionOfInterestMeta* moved =
        gst_buffer_add_video_region_of_interest_meta_id(output, region.roi_type, left, top, right - left, bottom - top);
    moved->id = region.id;
    moved->parent_id = region.parent_id;
    for (const GList* link = region.params; link != nullptr; link = link->next) {
        gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(static_cast<GstStructure*>(link->data)));
    }
}

}  // namespace

void carry_meta(const Conversion& conversion, GstMeta* meta, GstBuffer* input, GstBuffer* output) {
    const GstMetaInfo& kind = *meta->info;
    if (kind.api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
        return carry_region(conversion, *reinterpret_cast<GstVideoRegionOfInterestMeta*>(meta), output);
    }
    const Dependence depends = dependence_of(kind.api);
    const auto& [before, after] = conversion.formats();
    if (kind.transform_func == nullptr || depends.on_other) return;
    if (depends.on_colour && (after.pixels != before.pixels || after.colour != before.colour)) return;
    if (depends.on_places && !only_scales(conversion)) return;

    if (depends.on_places && (after.width != before.width || after.height != before.height)) {
        GstVideoInfo from = conversion.input_info();
        GstVideoInfo to = conversion.output_info();
        GstVideoMetaTransform scale{&from, &to};
        kind.transform_func(output, meta, input, gst_video_meta_transform_scale_get_quark(), &scale);
    } else {
        GstMetaTransformCopy whole{FALSE, 0, G_MAXSIZE};
        kind.transform_func(output, meta, input, _gst_meta_transform_copy, &whole);
    }
}

}  // namespace rondo::gstreamer

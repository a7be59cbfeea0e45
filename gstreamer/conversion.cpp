#include "conversion.hpp"

#include <fmt/format.h>

#include "colorimetry.hpp"
#include "open_caps.hpp"
#include "pixel_formats.hpp"
#include "rondo/error.hpp"

namespace rondo::gstreamer {

namespace {

using video::Fields;

GstVideoInfo info_in(const GstCaps* caps) {
    GstVideoInfo info;
    if (!gst_video_info_from_caps(&info, caps) || info.interlace_mode > GST_VIDEO_INTERLACE_MODE_MIXED) {
        throw Unsupported(fmt::format("{} is not raw video of whole frames, or is too large", text_of(caps)));
    }
    return info;
}

/// Where only the buffers tell the order, either stands for both.
Fields fields_in(const GstVideoInfo& info) {
    if (!GST_VIDEO_INFO_IS_INTERLACED(&info)) return Fields::progressive;
    const bool is_bottom_first = GST_VIDEO_INFO_FIELD_ORDER(&info) == GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST;
    return is_bottom_first ? Fields::bottom_first : Fields::top_first;
}

bool states_field_order(const GstVideoInfo& info) {
    return GST_VIDEO_INFO_FIELD_ORDER(&info) != GST_VIDEO_FIELD_ORDER_UNKNOWN;
}

/// Without a `convert`, the planes keep their order.
const char* format_name(const video::Chain& chain, const GstVideoInfo& input_info, video::PixelFormat pixels) {
    const bool is_as_input = pixels == pixels_for(GST_VIDEO_INFO_FORMAT(&input_info));
    if (is_as_input && !OpenCaps(chain).has_convert()) return GST_VIDEO_INFO_NAME(&input_info);
    if (const auto format = video_format_for(pixels)) return gst_video_format_to_string(*format);
    throw Unsupported(fmt::format("the chain gives {}, which GStreamer has no format for; convert to another",
                                  pixel_info(pixels).name));
}

}  // namespace

Conversion::Conversion(const video::Chain& chain, const GstCaps* caps, const video::FrameOrientation& orientation)
    : input_info_(info_in(caps)), output_caps_(gst_caps_copy(caps)), fields_(fields_in(input_info_)) {
    video::FrameFormat format{.pixels = pixels_for(GST_VIDEO_INFO_FORMAT(&input_info_)).value(),
                              .width = static_cast<std::size_t>(input_info_.width),
                              .height = static_cast<std::size_t>(input_info_.height),
                              .colour = colour_of(caps, input_info_),
                              .pixel_aspect = {input_info_.par_n, input_info_.par_d},
                              .orientation = orientation};
    for (const Fields fields : {Fields::progressive, Fields::top_first, Fields::bottom_first}) {
        if (is_interlaced(fields) && !is_interlaced(fields_)) continue;
        format.fields = fields;
        by_fields_.at(static_cast<std::size_t>(fields)) = {format, chain.output_format(format)};
    }
    const auto& [input, output] = formats();
    if (output.empty()) throw InvalidArgument("the chain gives frames with no pixels; give it a size above 0");
    mapping_ = chain.mapping(input);

    gst_caps_set_simple(output_caps(), "format", G_TYPE_STRING, format_name(chain, input_info_, output.pixels), "width",
                        G_TYPE_INT, static_cast<int>(output.width), "height", G_TYPE_INT,
                        static_cast<int>(output.height), nullptr);
    const video::PixelAspect aspect =
        output.pixel_aspect.is_specified() ? output.pixel_aspect : video::PixelAspect{1, 1};
    gst_caps_set_simple(output_caps(), "pixel-aspect-ratio", GST_TYPE_FRACTION, aspect.width, aspect.height, nullptr);
    state_colour(output_caps(), input_info_, input, output);
    state_fields();
    output_info_ = info_in(output_caps());
}

void Conversion::state_fields() {
    GstStructure* caps = gst_caps_get_structure(output_caps(), 0);
    const Fields fields = formats().output.fields;
    if (!is_interlaced(fields)) {
        gst_structure_set(caps, "interlace-mode", G_TYPE_STRING, "progressive", nullptr);
        gst_structure_remove_field(caps, "field-order");
    } else if (states_field_order(input_info_)) {
        const char* order = fields == Fields::top_first ? "top-field-first" : "bottom-field-first";
        gst_structure_set(caps, "field-order", G_TYPE_STRING, order, nullptr);
    }
}

const Conversion::Formats& Conversion::formats_of(const GstBuffer* input) const {
    const bool is_mixed = input_info_.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED;
    if (is_mixed && !GST_BUFFER_FLAG_IS_SET(input, GST_VIDEO_BUFFER_FLAG_INTERLACED)) {
        return with_fields(Fields::progressive);
    }
    if (!is_interlaced(fields_) || states_field_order(input_info_)) return formats();
    const bool is_top_first = GST_BUFFER_FLAG_IS_SET(input, GST_VIDEO_BUFFER_FLAG_TFF);
    return with_fields(is_top_first ? Fields::top_first : Fields::bottom_first);
}

void Conversion::flag_fields(const GstBuffer* input, GstBuffer* output) const {
    const Fields fields = formats_of(input).output.fields;
    if (fields == Fields::top_first) GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
    if (fields == Fields::bottom_first) GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_TFF);
    if (is_interlaced(fields_) && !GST_VIDEO_INFO_IS_INTERLACED(&output_info_)) {
        GST_BUFFER_FLAG_UNSET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                          GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
    }
}

}  // namespace rondo::gstreamer

#include "colorimetry.hpp"

#include <fmt/format.h>

#include <cmath>

#include "name_pairs.hpp"
#include "owned.hpp"
#include "rondo/error.hpp"
#include "rondo/video/peak.hpp"

namespace rondo::gstreamer {

namespace {

using video::ChromaSiting;
using video::Colour;
using video::ColourMatrix;
using video::ColourModel;
using video::ColourRange;
using video::Primaries;
using video::Transfer;

constexpr std::pair<ColourMatrix, GstVideoColorMatrix> same_matrices[] = {
    {ColourMatrix::bt601, GST_VIDEO_COLOR_MATRIX_BT601},   {ColourMatrix::bt601, GST_VIDEO_COLOR_MATRIX_FCC},
    {ColourMatrix::bt709, GST_VIDEO_COLOR_MATRIX_BT709},   {ColourMatrix::bt709, GST_VIDEO_COLOR_MATRIX_SMPTE240M},
    {ColourMatrix::bt2020, GST_VIDEO_COLOR_MATRIX_BT2020},
};

constexpr std::pair<ChromaSiting, GstVideoChromaSite> same_sitings[] = {
    {ChromaSiting::left, GST_VIDEO_CHROMA_SITE_MPEG2},       {ChromaSiting::centre, GST_VIDEO_CHROMA_SITE_JPEG},
    {ChromaSiting::top_left, GST_VIDEO_CHROMA_SITE_COSITED}, {ChromaSiting::top_left, GST_VIDEO_CHROMA_SITE_DV},
    {ChromaSiting::top, GST_VIDEO_CHROMA_SITE_V_COSITED},
};

constexpr std::pair<Primaries, GstVideoColorPrimaries> same_primaries[] = {
    {Primaries::bt709, GST_VIDEO_COLOR_PRIMARIES_BT709},
    {Primaries::bt601_525, GST_VIDEO_COLOR_PRIMARIES_SMPTE170M},
    {Primaries::bt601_525, GST_VIDEO_COLOR_PRIMARIES_SMPTE240M},
    {Primaries::bt601_625, GST_VIDEO_COLOR_PRIMARIES_BT470BG},
    {Primaries::bt2020, GST_VIDEO_COLOR_PRIMARIES_BT2020},
    {Primaries::dci_p3, GST_VIDEO_COLOR_PRIMARIES_SMPTERP431},
    {Primaries::display_p3, GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432},
};

constexpr std::pair<Transfer, GstVideoTransferFunction> same_transfers[] = {
    {Transfer::bt1886, GST_VIDEO_TRANSFER_BT709},     {Transfer::bt1886, GST_VIDEO_TRANSFER_BT601},
    {Transfer::bt1886, GST_VIDEO_TRANSFER_BT2020_10}, {Transfer::bt1886, GST_VIDEO_TRANSFER_BT2020_12},
    {Transfer::srgb, GST_VIDEO_TRANSFER_SRGB},        {Transfer::linear, GST_VIDEO_TRANSFER_GAMMA10},
    {Transfer::gamma22, GST_VIDEO_TRANSFER_GAMMA22},  {Transfer::gamma28, GST_VIDEO_TRANSFER_GAMMA28},
    {Transfer::pq, GST_VIDEO_TRANSFER_SMPTE2084},     {Transfer::hlg, GST_VIDEO_TRANSFER_ARIB_STD_B67},
};

bool is_hdr(const Colour& colour) {
    return colour.transfer == Transfer::pq || colour.transfer == Transfer::hlg;
}

float peak_in(const GstCaps* caps) {
    constexpr double display_units_in_a_nit = 10000;
    GstVideoContentLightLevel light{};
    GstVideoMasteringDisplayInfo display{};
    const bool has_light = gst_video_content_light_level_from_caps(&light, caps) != FALSE;
    const bool has_display = gst_video_mastering_display_info_from_caps(&display, caps) != FALSE;
    return video::peak_nits_from(has_light ? light.max_content_light_level : 0,
                                 has_display ? display.max_display_mastering_luminance / display_units_in_a_nit : 0);
}

/// `tag` if it stands for `name`, else the usual tag of that.
template <class Ours, class Theirs, std::size_t Rows>
std::optional<Theirs> tag_for(const std::pair<Ours, Theirs> (&table)[Rows], Ours name, Theirs tag) {
    return ours_for(table, tag) == name ? tag : theirs_for(table, name);
}

template <class Tag>
Tag stated(const std::optional<Tag>& tag, const char* part, const video::FrameFormat& format) {
    if (tag) return *tag;
    throw Unsupported(fmt::format("the chain gives {}, whose {} GStreamer's caps cannot state; name another in convert",
                                  to_string(format), part));
}

void state_levels(GstCaps* caps, const Colour& before, const Colour& after) {
    if (after.transfer == before.transfer && after.peak_nits == before.peak_nits) return;
    gst_structure_remove_fields(gst_caps_get_structure(caps, 0), "mastering-display-info", "content-light-level",
                                nullptr);
    if (!is_hdr(after) || after.peak_nits == 0) return;
    // An average of 0 is unknown.
    const GstVideoContentLightLevel light{static_cast<guint16>(std::lround(after.peak_nits)), 0};
    gst_video_content_light_level_add_to_caps(&light, caps);
}

}  // namespace

Colour colour_of(const GstCaps* caps, const GstVideoInfo& info) {
    const GstVideoColorimetry& tags = info.colorimetry;
    Colour colour{.primaries = ours_for(same_primaries, tags.primaries).value_or(Primaries::unspecified),
                  .transfer = ours_for(same_transfers, tags.transfer).value_or(Transfer::unspecified)};
    const ColourMatrix usual = colour.primaries == Primaries::bt2020 ? ColourMatrix::bt2020 : ColourMatrix::bt709;
    colour.matrix = ours_for(same_matrices, tags.matrix).value_or(usual);
    if (is_hdr(colour)) colour.peak_nits = peak_in(caps);

    const bool is_limited = tags.range == GST_VIDEO_COLOR_RANGE_16_235;
    if (GST_VIDEO_INFO_IS_YUV(&info)) {
        if (tags.range == GST_VIDEO_COLOR_RANGE_0_255) colour.range = ColourRange::full;
        colour.siting = ours_for(same_sitings, info.chroma_site).value_or(ChromaSiting::centre);
    } else if (GST_VIDEO_INFO_IS_GRAY(&info)) {
        if (!is_limited) colour.range = ColourRange::full;
    } else if (is_limited) {
        throw Unsupported(
            "the input is RGB of limited range, and Rondo's RGB is of full range; put videoconvert first");
    }
    return colour;
}

void state_colour(GstCaps* caps, const GstVideoInfo& input_info, const video::FrameFormat& input,
                  const video::FrameFormat& output) {
    const video::PixelInfo& pixels = pixel_info(output.pixels);
    const Colour& before = input.colour;
    const Colour& after = output.colour;
    const bool is_rgb = pixels.model == ColourModel::rgb;

    GstVideoColorimetry tags = input_info.colorimetry;
    tags.range =
        is_rgb || after.range == ColourRange::full ? GST_VIDEO_COLOR_RANGE_0_255 : GST_VIDEO_COLOR_RANGE_16_235;
    tags.matrix = is_rgb ? GST_VIDEO_COLOR_MATRIX_RGB
                         : stated(tag_for(same_matrices, after.matrix, tags.matrix), "matrix", output);
    if (after.primaries != before.primaries) {
        tags.primaries = theirs_for(same_primaries, after.primaries).value_or(GST_VIDEO_COLOR_PRIMARIES_UNKNOWN);
    }
    if (after.transfer != before.transfer || after.primaries != before.primaries) {
        tags.transfer = theirs_for(same_transfers, after.transfer).value_or(tags.transfer);
    }
    // Always stated, since what is assumed otherwise goes by the height.
    gst_caps_set_simple(caps, "colorimetry", G_TYPE_STRING, Owned<gchar>(gst_video_colorimetry_to_string(&tags)).get(),
                        nullptr);
    if (pixels.chroma_shift_x > 0) {
        const auto site = stated(tag_for(same_sitings, after.siting, input_info.chroma_site), "siting", output);
        gst_caps_set_simple(caps, "chroma-site", G_TYPE_STRING,
                            Owned<gchar>(gst_video_chroma_site_to_string(site)).get(), nullptr);
    } else if (output.pixels != input.pixels) {
        gst_structure_remove_field(gst_caps_get_structure(caps, 0), "chroma-site");
    }
    state_levels(caps, before, after);
}

}  // namespace rondo::gstreamer

#include "ffmpeg/tag_choice.hpp"

#include <cmath>

#include "ffmpeg/colour_tags.hpp"
#include "ffmpeg/display_matrix.hpp"
#include "ffmpeg/read_tags.hpp"

namespace rondo::ffmpeg {

namespace {

template <class T>
bool have_same_bytes(const std::optional<T>& a, const std::optional<T>& b) {
    return a && b ? std::ranges::equal(bytes_of(*a), bytes_of(*b)) : !a && !b;
}

/// RGB or 8 bits that a program has made of HDR are SDR, unless the frame says otherwise.
bool is_taken_for_sdr(const video::FrameFormat& format) {
    if (format.colour.transfer != video::Transfer::unspecified) return !is_hdr(tag_for(format.colour.transfer));
    const video::PixelInfo& info = pixel_info(format.pixels);
    return info.model == video::ColourModel::rgb || info.bits <= 8;
}

void choose_presentation(Properties& tags, const video::FrameFormat& format) {
    const TagsAsRead& read = tags.as_read;
    if (tags.field_order == read.field_order && format.fields != video::Fields::unspecified) {
        tags.field_order = field_order_for(format.fields);
    }
    if (av_cmp_q(tags.pixel_aspect, read.pixel_aspect) == 0 && format.pixel_aspect.is_specified()) {
        tags.pixel_aspect = {format.pixel_aspect.width, format.pixel_aspect.height};
    }
    if (tags.orientation == read.orientation && format.orientation.is_specified()) {
        const Orientation own{format.orientation.mirrored, format.orientation.clockwise_degrees};
        tags.orientation = orientation_of(display_matrix_for(own));
    }
}

/// Several tags share a name of Rondo's, so the Reader's stays while the frame has its meaning.
void choose_light(Properties& tags, const video::FrameFormat& format) {
    const TagsAsRead& read = tags.as_read;
    const video::Colour& own = format.colour;
    const bool has_other_primaries =
        own.primaries != video::Primaries::unspecified && own.primaries != primaries_for(read.primaries);
    const bool has_transfer = own.transfer != video::Transfer::unspecified;
    const bool has_left_hdr = is_hdr(read.transfer) && is_taken_for_sdr(format);

    if (tags.primaries == read.primaries) {
        const bool is_of_hdr = has_left_hdr && own.primaries == video::Primaries::unspecified;
        if (has_other_primaries || is_of_hdr) tags.primaries = tag_for(own.primaries);
    }
    if (tags.transfer == read.transfer) {
        const bool is_new = has_transfer && (has_other_primaries || own.transfer != transfer_for(read.transfer));
        if (is_new || has_left_hdr) tags.transfer = tag_for(own.transfer);
    }
}

/// After `choose_light`. The Reader's mastering display and light level hold while the transfer and the peak do.
void choose_levels(Properties& tags, const video::FrameFormat& format) {
    const video::Colour& own = format.colour;
    const TagsAsRead& read = tags.as_read;
    const bool has_readers_display = have_same_bytes(tags.mastering_display, read.mastering_display);
    const bool has_readers_light = have_same_bytes(tags.content_light, read.content_light);
    const bool has_other_peak = own.peak_nits != 0 && read.colour && own.peak_nits != read.colour->peak_nits;
    if (has_other_peak || is_taken_for_sdr(format) || transfer_for(tags.transfer) != transfer_for(read.transfer)) {
        if (has_readers_display) tags.mastering_display.reset();
        if (has_readers_light) tags.content_light.reset();
    }
    if (has_readers_display && has_readers_light && is_hdr(tags.transfer) && own.peak_nits != 0 &&
        own.peak_nits != peak_nits_of(tags)) {
        // An average of 0 is unknown.
        tags.content_light = AVContentLightMetadata{static_cast<unsigned>(std::lround(own.peak_nits)), 0};
    }
}

void choose_coding(Properties& tags, video::FrameFormat& format) {
    const TagsAsRead& read = tags.as_read;
    const video::ColourModel model = pixel_info(format.pixels).model;
    const bool has_other_samples = read.colour && (format.colour != *read.colour || model == video::ColourModel::rgb);
    if (has_other_samples && tags.siting == AVCHROMA_LOC_UNSPECIFIED) tags.siting.reset();
    if (model != video::ColourModel::yuv) return;

    const Picture picture = picture_of(format);
    const video::ColourMatrix tagged = matrix_for(tags.matrix.value_or(AVCOL_SPC_UNSPECIFIED), tags.primaries, picture);
    // A frame has a common matrix even where nobody gave it one, so the program's word for a rare one counts for more.
    if (tags.matrix != read.matrix && !is_common(tagged) && is_common(format.colour.matrix))
        format.colour.matrix = tagged;
    if (format.colour.matrix == video::ColourMatrix::other && tagged != video::ColourMatrix::other) {
        refuse("Writer::write: the frame is {}; set Properties::matrix to say which matrix that is", to_string(format));
    }
}

}  // namespace

Properties marked_as_read(Properties properties, const video::FrameFormat& format) {
    // A crop may have swapped the fields.
    properties.field_order = field_order_for(format.fields);
    properties.as_read = {.pixel_aspect = properties.pixel_aspect,
                          .field_order = properties.field_order,
                          .orientation = properties.orientation,
                          .primaries = properties.primaries,
                          .transfer = properties.transfer,
                          .matrix = properties.matrix,
                          .mastering_display = properties.mastering_display,
                          .content_light = properties.content_light,
                          .colour = format.colour};
    return properties;
}

ChosenTags choose_tags(const video::FrameFormat& format, const Properties& given) {
    ChosenTags chosen{format, given};
    choose_presentation(chosen.properties, format);
    choose_light(chosen.properties, format);
    choose_levels(chosen.properties, format);
    choose_coding(chosen.properties, chosen.format);
    chosen.format.fields = fields_for(chosen.properties.field_order);
    chosen.format.pixel_aspect = {};
    chosen.format.orientation = {};
    chosen.format = described_by(chosen.properties, chosen.format);
    return chosen;
}

ChosenTags with_format(const ChosenTags& before, const video::FrameFormat& after) {
    return after == before.format ? before : choose_tags(after, marked_as_read(before.properties, before.format));
}

void name_usual_light(Properties& properties) {
    if (properties.transfer == AVCOL_TRC_UNSPECIFIED) properties.transfer = AVCOL_TRC_BT709;
    if (properties.primaries == AVCOL_PRI_UNSPECIFIED) {
        properties.primaries = is_hdr(properties.transfer) ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
    }
}

Properties with_tags_for(const Picture& picture, Properties properties) {
    const video::Colour& colour = picture.colour;
    auto& matrix = properties.matrix;
    auto& range = properties.range;
    auto& siting = properties.siting;
    // Players guess differently at a file without tags.
    if (!matrix || is_one_of(*matrix, {AVCOL_SPC_RGB, AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RESERVED}) ||
        matrix_for(*matrix, properties.primaries, picture) != colour.matrix) {
        matrix = tag_for(colour.matrix);
    }
    range = tag_for(colour.range);
    if (!siting || siting_for(*siting, picture) != colour.siting) siting = tag_for(colour.siting);
    if (model_of(picture.pixels) == video::ColourModel::rgb) matrix = AVCOL_SPC_RGB;
    if (model_of(picture.pixels) != video::ColourModel::yuv) siting = AVCHROMA_LOC_UNSPECIFIED;
    return properties;
}

}  // namespace rondo::ffmpeg

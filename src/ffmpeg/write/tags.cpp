#include "ffmpeg/write/tags.hpp"

#include <cmath>

#include "ffmpeg/colour_tags.hpp"
#include "ffmpeg/display_matrix.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

void tag_encoder(AVCodecContext& encoder, const Properties& properties) {
    encoder.sample_aspect_ratio = properties.pixel_aspect;
    encoder.color_primaries = properties.primaries;
    encoder.color_trc = properties.transfer;
    encoder.colorspace = *properties.matrix;
    encoder.color_range = *properties.range;
    encoder.chroma_sample_location = *properties.siting;
    encoder.field_order = AV_FIELD_PROGRESSIVE;
    if (properties.field_order == FieldOrder::progressive) return;

    encoder.field_order = properties.field_order == FieldOrder::top_first ? AV_FIELD_TT : AV_FIELD_BB;
    if (is_one_of(encoder.codec_id, {AV_CODEC_ID_H264, AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MPEG4, AV_CODEC_ID_PRORES,
                                     AV_CODEC_ID_DNXHD, AV_CODEC_ID_DVVIDEO})) {
        encoder.flags |= AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
    }
}

void tag_frame(AVFrame& frame, const Properties& properties) {
    frame.sample_aspect_ratio = properties.pixel_aspect;
    frame.color_primaries = properties.primaries;
    frame.color_trc = properties.transfer;
    frame.colorspace = *properties.matrix;
    frame.color_range = *properties.range;
    frame.chroma_location = *properties.siting;
    set_field_order(frame, properties.field_order);
}

void tag_stream(AVStream& stream, const Properties& properties) {
    stream.sample_aspect_ratio = properties.pixel_aspect;
    if (properties.orientation != Orientation{}) {
        set_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, bytes_of(display_matrix_for(properties.orientation)));
    }
    if (properties.mastering_display) {
        set_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, bytes_of(*properties.mastering_display));
    }
    if (properties.content_light) {
        set_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, bytes_of(*properties.content_light));
    }
}

std::vector<std::string_view> lost_tags(const Picture& picture, const Properties& wanted, const Properties& stored) {
    const auto matrix = [&](const Properties& tags) { return matrix_for(*tags.matrix, tags.primaries, picture); };
    const auto siting = [&](const Properties& tags) {
        return chroma_position(picture.pixels, siting_for(*tags.siting, picture));
    };
    const auto aspect = [](const Properties& tags) {
        return is_positive(tags.pixel_aspect) ? av_q2d(tags.pixel_aspect) : 1.0;
    };
    const auto orientation = [](const Properties& tags) {
        return orientation_of(display_matrix_for(tags.orientation));
    };
    Properties assumed = stored;
    name_usual_light(assumed);
    const bool is_yuv = model_of(picture.pixels) == video::ColourModel::yuv;

    const std::pair<std::string_view, bool> losses[] = {
        {"colour primaries", wanted.primaries != assumed.primaries},
        {"transfer function", wanted.transfer != assumed.transfer},
        {"colour matrix", is_yuv && matrix(wanted) != matrix(stored)},
        {"colour range", range_for(*wanted.range, picture) != range_for(*stored.range, picture)},
        {"chroma siting", wanted.siting != AVCHROMA_LOC_UNSPECIFIED && siting(wanted) != siting(stored)},
        {"pixel aspect", std::abs(aspect(wanted) / aspect(stored) - 1) > 0.001},
        {"field order", wanted.field_order != stored.field_order},
        {"orientation", orientation(wanted) != orientation(stored)},
        {"mastering display", wanted.mastering_display && !stored.mastering_display},
        {"content light level", wanted.content_light && !stored.content_light},
    };
    std::vector<std::string_view> names;
    for (const auto& [name, is_lost] : losses) {
        if (is_lost) names.push_back(name);
    }
    return names;
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/tags.hpp"

#include <array>
#include <cmath>
#include <cstring>
#include <numbers>

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

/// Takes (x, y) to (x m[0] + y m[3], x m[1] + y m[4]), in 16.16 fixed point.
using DisplayMatrix = std::array<std::int32_t, 9>;

constexpr double degrees_per_radian = 180 / std::numbers::pi;

Orientation orientation_of(const DisplayMatrix& matrix) {
    const std::int64_t determinant = std::int64_t{matrix[0]} * matrix[4] - std::int64_t{matrix[1]} * matrix[3];
    // The fixed point resolves no more than hundredths of a degree.
    const double hundredths = std::round(100 * degrees_per_radian * std::atan2(-1.0 * matrix[3], matrix[4]));
    return {determinant < 0, std::fmod(hundredths + 36000, 36000) / 100};
}

DisplayMatrix display_matrix_for(const Orientation& orientation) {
    const double angle = orientation.clockwise_degrees / degrees_per_radian;
    const auto cosine = static_cast<std::int32_t>(std::lround(65536 * std::cos(angle)));
    const auto sine = static_cast<std::int32_t>(std::lround(65536 * std::sin(angle)));
    const int across = orientation.mirrored ? -1 : 1;
    return {across * cosine, across * sine, 0, -sine, cosine, 0, 0, 0, 1 << 30};
}

/// The frame's own, or else its stream's.
template <class T>
std::optional<T> side_data(const AVFrame& frame, AVFrameSideDataType in_frame, const AVStream& stream,
                           AVPacketSideDataType in_stream) {
    const AVFrameSideData* own = av_frame_get_side_data(&frame, in_frame);
    const std::span<const std::uint8_t> bytes =
        own != nullptr ? std::span<const std::uint8_t>(own->data, own->size) : side_data_of(stream, in_stream);
    if (bytes.size() < sizeof(T)) return std::nullopt;
    T value;
    std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
}

template <class T>
std::span<const std::byte> bytes_of(const T& value) {
    return std::as_bytes(std::span(&value, 1));
}

FieldOrder field_order_in(const AVFrame& frame, const AVCodecParameters& codec) {
    const FieldOrder own = field_order_of(frame);
    const bool flags_each_frame = is_one_of(codec.codec_id, {AV_CODEC_ID_H264, AV_CODEC_ID_MPEG2VIDEO});
    if (own != FieldOrder::progressive || flags_each_frame) return own;
    if (is_one_of(codec.field_order, {AV_FIELD_TT, AV_FIELD_TB})) return FieldOrder::top_first;
    if (is_one_of(codec.field_order, {AV_FIELD_BB, AV_FIELD_BT})) return FieldOrder::bottom_first;
    return own;
}

void read_times(Properties& properties, AVFrame& frame, const Demuxer& demuxer) {
    const std::int64_t end_of_previous = av_sat_add64(properties.timestamp, properties.duration);
    properties.time_base = demuxer.video().time_base;
    properties.frame_rate = av_guess_frame_rate(&demuxer.container(), &demuxer.video(), &frame);
    properties.timestamp =
        frame.best_effort_timestamp != AV_NOPTS_VALUE ? frame.best_effort_timestamp : end_of_previous;
    properties.duration = duration_of(frame);
    if (properties.duration <= 0) {
        const AVRational period =
            is_positive(properties.frame_rate) ? av_inv_q(properties.frame_rate) : AVRational{1, 25};
        properties.duration = std::max<std::int64_t>(av_rescale_q(1, period, properties.time_base), 1);
    }
}

}  // namespace

void inherit_tags(AVFrame& frame, const AVStream& stream) {
    const AVCodecParameters& codec = *stream.codecpar;
    if (frame.color_primaries == AVCOL_PRI_UNSPECIFIED) frame.color_primaries = codec.color_primaries;
    if (frame.color_trc == AVCOL_TRC_UNSPECIFIED) frame.color_trc = codec.color_trc;
    if (frame.colorspace == AVCOL_SPC_UNSPECIFIED) frame.colorspace = codec.color_space;
    if (frame.color_range == AVCOL_RANGE_UNSPECIFIED) frame.color_range = codec.color_range;
    if (frame.chroma_location == AVCHROMA_LOC_UNSPECIFIED) frame.chroma_location = codec.chroma_location;
}

Properties properties_of(AVFrame& frame, const Demuxer& demuxer, const std::optional<Properties>& previous) {
    AVStream& stream = demuxer.video();
    Properties properties = previous.value_or(Properties{});
    read_times(properties, frame, demuxer);
    properties.pixel_aspect = av_guess_sample_aspect_ratio(&demuxer.container(), &stream, &frame);
    properties.field_order = field_order_in(frame, *stream.codecpar);
    properties.primaries = frame.color_primaries;
    properties.transfer = frame.color_trc;
    properties.matrix = frame.colorspace;
    properties.range = frame.color_range;
    properties.siting = frame.chroma_location;

    if (const auto matrix =
            side_data<DisplayMatrix>(frame, AV_FRAME_DATA_DISPLAYMATRIX, stream, AV_PKT_DATA_DISPLAYMATRIX)) {
        properties.orientation = orientation_of(*matrix);
    }
    if (const auto display = side_data<AVMasteringDisplayMetadata>(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                                                                   stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA)) {
        properties.mastering_display = display;
    }
    if (const auto light = side_data<AVContentLightMetadata>(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, stream,
                                                             AV_PKT_DATA_CONTENT_LIGHT_LEVEL)) {
        properties.content_light = light;
    }
    return properties;
}

Properties with_tags_for(const Picture& picture, Properties properties) {
    const video::Colour& colour = picture.colour;
    auto& matrix = properties.matrix;
    auto& range = properties.range;
    auto& siting = properties.siting;
    if (!matrix || matrix == AVCOL_SPC_RGB || matrix_for(*matrix, properties.primaries, picture) != colour.matrix) {
        matrix = tag_for(colour.matrix);
    }
    if (!range || range_for(*range, picture) != colour.range || colour.range == video::ColourRange::full) {
        range = tag_for(colour.range);
    }
    if (!siting || siting_for(*siting, picture) != colour.siting) siting = tag_for(colour.siting);
    if (model_of(picture.pixels) == video::ColourModel::rgb) matrix = AVCOL_SPC_RGB;
    if (model_of(picture.pixels) != video::ColourModel::yuv) siting = AVCHROMA_LOC_UNSPECIFIED;
    return properties;
}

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
    const bool is_yuv = model_of(picture.pixels) == video::ColourModel::yuv;

    const std::pair<std::string_view, bool> losses[] = {
        {"colour primaries", wanted.primaries != AVCOL_PRI_UNSPECIFIED && wanted.primaries != stored.primaries},
        {"transfer function", wanted.transfer != AVCOL_TRC_UNSPECIFIED && wanted.transfer != stored.transfer},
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

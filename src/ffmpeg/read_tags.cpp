#include "ffmpeg/read_tags.hpp"

#include <cstring>

#include "ffmpeg/colour_tags.hpp"
#include "ffmpeg/display_matrix.hpp"
#include "ffmpeg/versions.hpp"
#include "rondo/video/peak.hpp"

namespace rondo::ffmpeg {

namespace {

using SideData = std::span<const std::uint8_t>;

double peak_in(const std::optional<AVContentLightMetadata>& light) {
    return light ? light->MaxCLL : 0;
}

double peak_in(const std::optional<AVMasteringDisplayMetadata>& display) {
    if (!display || display->has_luminance == 0 || !is_positive(display->max_luminance)) return 0;
    return av_q2d(display->max_luminance);
}

template <class T>
std::optional<T> value_in(SideData bytes) {
    if (bytes.size() < sizeof(T)) return std::nullopt;
    T value;
    std::memcpy(&value, bytes.data(), sizeof(T));
    return value;
}

/// Empty if the frame has none, or only the copy of the container's that some versions of FFmpeg give each frame.
SideData own_side_data(const AVFrame& frame, AVFrameSideDataType type, SideData in_container = {}) {
    const AVFrameSideData* own = av_frame_get_side_data(&frame, type);
    if (own == nullptr) return {};
    const SideData bytes(own->data, own->size);
    return std::ranges::equal(bytes, in_container) ? SideData() : bytes;
}

/// The bitstream's latest value holds, or else the container's. One without a sensible peak replaces none that has one.
template <class T>
void update_light(std::optional<T>& known, const AVFrame& frame, AVFrameSideDataType type, SideData in_container) {
    if (!known) known = value_in<T>(in_container);
    const std::optional<T> own = value_in<T>(own_side_data(frame, type, in_container));
    if (own && (video::is_sensible_peak(peak_in(own)) || !video::is_sensible_peak(peak_in(known)))) known = own;
}

/// Of the rows that the frame's `crop_top` leaves.
video::Fields below_crop(const AVFrame& frame, video::Fields fields) {
    return frame.crop_top % 2 != 0 ? with_other_parity(fields) : fields;
}

void read_colour_tags(Properties& properties, const AVFrame& frame) {
    properties.primaries = frame.color_primaries;
    properties.transfer = frame.color_trc;
    properties.matrix = frame.colorspace;
    properties.range = frame.color_range;
    properties.siting = frame.chroma_location;
}

void read_side_data(Properties& properties, const AVFrame& frame, const AVStream& stream, bool is_first) {
    const SideData turn = side_data_of(stream, AV_PKT_DATA_DISPLAYMATRIX);
    std::optional matrix = value_in<DisplayMatrix>(own_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX, turn));
    if (!matrix && is_first) matrix = value_in<DisplayMatrix>(turn);
    if (matrix) properties.orientation = orientation_of(*matrix);
    update_light(properties.mastering_display, frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                 side_data_of(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA));
    update_light(properties.content_light, frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                 side_data_of(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL));
}

void read_times(Properties& properties, const AVFrame& frame, const AVStream& stream) {
    const std::int64_t end =
        av_rescale_q(properties.timestamp + properties.duration, properties.time_base, stream.time_base);
    properties.time_base = stream.time_base;
    properties.frame_rate = stream.r_frame_rate;
    properties.timestamp = timestamp_of(frame, end);
    properties.duration = duration_for(duration_of(frame), stream);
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

Properties tags_of(const AVFrame& frame) {
    Properties tags{.pixel_aspect = frame.sample_aspect_ratio,
                    .field_order = field_order_for(below_crop(frame, fields_for(field_order_of(frame))))};
    read_colour_tags(tags, frame);
    if (const auto matrix = value_in<DisplayMatrix>(own_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX))) {
        tags.orientation = orientation_of(*matrix);
    }
    update_light(tags.mastering_display, frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA, {});
    update_light(tags.content_light, frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL, {});
    return tags;
}

std::int64_t timestamp_of(const AVFrame& frame, std::int64_t end_of_previous) {
    const std::int64_t own = frame.best_effort_timestamp;
    return std::clamp(own != AV_NOPTS_VALUE ? own : end_of_previous, -latest_time, latest_time);
}

std::int64_t duration_for(std::int64_t stated, const AVStream& stream) {
    if (stated > 0 && stated <= INT_MAX) return stated;
    return std::clamp<std::int64_t>(av_rescale_q(1, frame_period_for(stream.r_frame_rate), stream.time_base), 1,
                                    INT_MAX);
}

Properties properties_of(AVFrame& frame, const AVStream& stream, const std::optional<Properties>& previous) {
    Properties properties = previous.value_or(Properties{});
    // Another transfer is another video, joined to the first.
    if (properties.transfer != frame.color_trc) {
        properties.mastering_display.reset();
        properties.content_light.reset();
    }
    read_times(properties, frame, stream);
    read_colour_tags(properties, frame);
    read_side_data(properties, frame, stream, !previous);
    properties.pixel_aspect = av_guess_sample_aspect_ratio(nullptr, const_cast<AVStream*>(&stream), &frame);
    const SideData captions = own_side_data(frame, AV_FRAME_DATA_A53_CC);
    properties.captions.assign(captions.begin(), captions.end());
    properties.field_order = field_order_for(fields_of(frame, stream));
    return properties;
}

video::Fields fields_of(const AVFrame& frame, const AVStream& stream) {
    const AVCodecParameters& codec = *stream.codecpar;
    const FieldOrder own = field_order_of(frame);
    const bool flags_each_frame = is_one_of(codec.codec_id, {AV_CODEC_ID_H264, AV_CODEC_ID_MPEG2VIDEO});
    if (own != FieldOrder::progressive || flags_each_frame) return below_crop(frame, fields_for(own));
    if (is_one_of(codec.field_order, {AV_FIELD_TT, AV_FIELD_TB})) return below_crop(frame, video::Fields::top_first);
    if (is_one_of(codec.field_order, {AV_FIELD_BB, AV_FIELD_BT})) return below_crop(frame, video::Fields::bottom_first);
    // A codec that predicts motion has to know of fields. Raw video and single pictures need not.
    const AVCodecDescriptor* kind = avcodec_descriptor_get(codec.codec_id);
    const bool predicts_motion = kind != nullptr && (kind->props & AV_CODEC_PROP_INTRA_ONLY) == 0;
    const bool is_told = predicts_motion || codec.field_order == AV_FIELD_PROGRESSIVE;
    return is_told ? video::Fields::progressive : video::Fields::unspecified;
}

video::FrameFormat described_by(const Properties& tags, video::FrameFormat format) {
    format.colour.primaries = primaries_for(tags.primaries);
    format.colour.transfer = transfer_for(tags.transfer);
    format.colour.peak_nits = peak_nits_of(tags);
    if (tags.field_order != FieldOrder::progressive) format.fields = fields_for(tags.field_order);
    if (is_positive(tags.pixel_aspect)) format.pixel_aspect = {tags.pixel_aspect.num, tags.pixel_aspect.den};
    if (tags.orientation != Orientation{}) {
        format.orientation = {tags.orientation.mirrored, tags.orientation.clockwise_degrees};
    }
    return format;
}

float peak_nits_of(const Properties& tags) {
    if (!is_hdr(tags.transfer)) return 0;
    return video::peak_nits_from(peak_in(tags.content_light), peak_in(tags.mastering_display));
}

video::Fields fields_for(FieldOrder order) {
    if (order == FieldOrder::progressive) return video::Fields::progressive;
    return order == FieldOrder::top_first ? video::Fields::top_first : video::Fields::bottom_first;
}

FieldOrder field_order_for(video::Fields fields) {
    if (!is_interlaced(fields)) return FieldOrder::progressive;
    return fields == video::Fields::top_first ? FieldOrder::top_first : FieldOrder::bottom_first;
}

}  // namespace rondo::ffmpeg

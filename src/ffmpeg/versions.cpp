#include "ffmpeg/versions.hpp"

#include <cstring>

namespace rondo::ffmpeg {

void declare_callbacks_thread_safe([[maybe_unused]] AVCodecContext& decoder) {
#if LIBAVCODEC_VERSION_MAJOR < 60
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
    decoder.thread_safe_callbacks = 1;
#pragma GCC diagnostic pop
#endif
}

#if LIBAVCODEC_VERSION_MAJOR >= 60

void enable_serials(AVCodecContext& decoder) {
    decoder.flags |= AV_CODEC_FLAG_COPY_OPAQUE;
}

int send_with_serial(AVCodecContext& decoder, AVPacket& packet, std::int64_t serial) {
    packet.opaque = reinterpret_cast<void*>(static_cast<std::intptr_t>(serial));
    return avcodec_send_packet(&decoder, &packet);
}

std::int64_t serial_of(const AVFrame& frame) {
    return reinterpret_cast<std::intptr_t>(frame.opaque);
}

std::int64_t duration_of(const AVFrame& frame) {
    return frame.duration;
}

#else

void enable_serials(AVCodecContext&) {}

int send_with_serial(AVCodecContext& decoder, AVPacket& packet, std::int64_t serial) {
    decoder.reordered_opaque = serial;
    return avcodec_send_packet(&decoder, &packet);
}

std::int64_t serial_of(const AVFrame& frame) {
    return frame.reordered_opaque;
}

std::int64_t duration_of(const AVFrame& frame) {
    return frame.pkt_duration;
}

#endif

void share_surfaces([[maybe_unused]] AVCodecContext& decoder) {
#ifdef AV_HWACCEL_FLAG_UNSAFE_OUTPUT
    decoder.hwaccel_flags |= AV_HWACCEL_FLAG_UNSAFE_OUTPUT;
#endif
}

bool is_intra(const AVFrame& frame) {
    if (frame.pict_type != AV_PICTURE_TYPE_NONE) return frame.pict_type == AV_PICTURE_TYPE_I;
#ifdef AV_FRAME_FLAG_KEY
    return (frame.flags & AV_FRAME_FLAG_KEY) != 0;
#else
    return frame.key_frame != 0;
#endif
}

#ifdef AV_FRAME_FLAG_INTERLACED

FieldOrder field_order_of(const AVFrame& frame) {
    if ((frame.flags & AV_FRAME_FLAG_INTERLACED) == 0) return FieldOrder::progressive;
    return (frame.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder order) {
    frame.flags &= ~(AV_FRAME_FLAG_INTERLACED | AV_FRAME_FLAG_TOP_FIELD_FIRST);
    if (order != FieldOrder::progressive) frame.flags |= AV_FRAME_FLAG_INTERLACED;
    if (order == FieldOrder::top_first) frame.flags |= AV_FRAME_FLAG_TOP_FIELD_FIRST;
}

#else

FieldOrder field_order_of(const AVFrame& frame) {
    if (frame.interlaced_frame == 0) return FieldOrder::progressive;
    return frame.top_field_first != 0 ? FieldOrder::top_first : FieldOrder::bottom_first;
}

void set_field_order(AVFrame& frame, FieldOrder order) {
    frame.interlaced_frame = order != FieldOrder::progressive ? 1 : 0;
    frame.top_field_first = order == FieldOrder::top_first ? 1 : 0;
}

#endif

#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)

std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
    return {stream.codecpar->coded_side_data, static_cast<std::size_t>(stream.codecpar->nb_coded_side_data)};
}

void set_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::byte> bytes) {
    AVCodecParameters& codec = *stream.codecpar;
    const AVPacketSideData* added =
        av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data, type, bytes.size(), 0);
    std::memcpy(allocated(added)->data, bytes.data(), bytes.size());
}

#else

std::span<const AVPacketSideData> side_data_of(const AVStream& stream) {
    return {stream.side_data, static_cast<std::size_t>(stream.nb_side_data)};
}

void set_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::byte> bytes) {
    std::memcpy(allocated(av_stream_new_side_data(&stream, type, bytes.size())), bytes.data(), bytes.size());
}

#endif

std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type) {
    for (const AVPacketSideData& data : side_data_of(stream)) {
        if (data.type == type) return {data.data, data.size};
    }
    return {};
}

#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)

namespace {

template <class T>
std::vector<T> supported_values(const AVCodec& encoder, AVCodecConfig kind) {
    const void* values = nullptr;
    int count = 0;
    check_status(avcodec_get_supported_config(nullptr, &encoder, kind, 0, &values, &count), "describing an encoder");
    if (values == nullptr) return {};
    return {static_cast<const T*>(values), static_cast<const T*>(values) + count};
}

}  // namespace

std::vector<AVPixelFormat> pixel_formats_of(const AVCodec& encoder) {
    return supported_values<AVPixelFormat>(encoder, AV_CODEC_CONFIG_PIX_FORMAT);
}

std::vector<AVSampleFormat> sample_formats_of(const AVCodec& encoder) {
    return supported_values<AVSampleFormat>(encoder, AV_CODEC_CONFIG_SAMPLE_FORMAT);
}

std::vector<int> sample_rates_of(const AVCodec& encoder) {
    return supported_values<int>(encoder, AV_CODEC_CONFIG_SAMPLE_RATE);
}

std::vector<AVRational> frame_rates_of(const AVCodec& encoder) {
    return supported_values<AVRational>(encoder, AV_CODEC_CONFIG_FRAME_RATE);
}

#else

namespace {

template <class T, class IsEnd>
std::vector<T> listed_values(const T* list, IsEnd is_end) {
    std::vector<T> values;
    for (; list != nullptr && !is_end(*list); ++list) values.push_back(*list);
    return values;
}

}  // namespace

std::vector<AVPixelFormat> pixel_formats_of(const AVCodec& encoder) {
    return listed_values(encoder.pix_fmts, [](AVPixelFormat format) { return format == AV_PIX_FMT_NONE; });
}

std::vector<AVSampleFormat> sample_formats_of(const AVCodec& encoder) {
    return listed_values(encoder.sample_fmts, [](AVSampleFormat format) { return format == AV_SAMPLE_FMT_NONE; });
}

std::vector<int> sample_rates_of(const AVCodec& encoder) {
    return listed_values(encoder.supported_samplerates, [](int rate) { return rate == 0; });
}

std::vector<AVRational> frame_rates_of(const AVCodec& encoder) {
    return listed_values(encoder.supported_framerates, [](AVRational rate) { return rate.num == 0; });
}

#endif

}  // namespace rondo::ffmpeg

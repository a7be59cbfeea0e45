#pragma once

// All that differs between FFmpeg's versions.

#include <cstdint>
#include <optional>
#include <vector>

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

inline constexpr bool matroska_stores_orientation = LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 16, 100);

/// The side data in which a stream has its container's crop, if this FFmpeg reports one.
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
inline constexpr std::optional<AVPacketSideDataType> crop_side_data = AV_PKT_DATA_FRAME_CROPPING;
#else
inline constexpr std::optional<AVPacketSideDataType> crop_side_data;
#endif

/// Lets the decoder's threads call `get_buffer2` themselves.
void declare_callbacks_thread_safe(AVCodecContext& decoder);

/// Sends `packet` so that `serial_of` its frames is `serial`. Returns as avcodec_send_packet.
int send_with_serial(AVCodecContext& decoder, AVPacket& packet, std::int64_t serial);
void enable_serials(AVCodecContext& decoder);
std::int64_t serial_of(const AVFrame& frame);

std::int64_t duration_of(const AVFrame& frame);
FieldOrder field_order_of(const AVFrame& frame);
void set_field_order(AVFrame& frame, FieldOrder order);

/// Whether the frame says that it needs no other.
bool is_intra(const AVFrame& frame);
/// Lets a hardware decoder give its own surfaces, not copies.
void share_surfaces(AVCodecContext& decoder);

std::span<const AVPacketSideData> side_data_of(const AVStream& stream);
/// Empty if the stream has none.
std::span<const std::uint8_t> side_data_of(const AVStream& stream, AVPacketSideDataType type);
void set_side_data(AVStream& stream, AVPacketSideDataType type, std::span<const std::byte> bytes);

/// What the encoder takes; empty if anything.
std::vector<AVPixelFormat> pixel_formats_of(const AVCodec& encoder);
std::vector<AVSampleFormat> sample_formats_of(const AVCodec& encoder);
std::vector<int> sample_rates_of(const AVCodec& encoder);
std::vector<AVRational> frame_rates_of(const AVCodec& encoder);

}  // namespace rondo::ffmpeg

#include "ffmpeg/read/decoder_setup.hpp"

#include <array>

namespace rondo::ffmpeg {

namespace {

using SetupBytes = DecoderSetup::Bytes;

AVCodecID codec_of(const DecoderSetup& setup) {
    return (*setup.stream)->codecpar->codec_id;
}

bool is_mpeg_video(AVCodecID id) {
    return is_one_of(id, {AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO});
}

/// H.264 and HEVC in MP4 and its like have a length before each unit, and elsewhere a start code.
bool has_unit_lengths(const AVCodecParameters& codec) {
    return is_one_of(codec.codec_id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC}) && codec.extradata_size > 4 &&
           codec.extradata[0] == 1;
}

std::span<const std::uint8_t> packet_side_data(const AVPacket& packet, AVPacketSideDataType type) {
    std::size_t size = 0;
    const std::uint8_t* data = av_packet_get_side_data(&packet, type, &size);
    return {data, size};
}

/// What follows the first start code that ends in `code`, up to `count` bytes.
SetupBytes after_start_code(const SetupBytes& bytes, std::uint8_t code, std::ptrdiff_t count) {
    const auto found = std::ranges::search(bytes, std::array<std::uint8_t, 4>{0, 0, 1, code});
    return {found.end(), found.end() + std::min(count, bytes.end() - found.end())};
}

/// Of MPEG-1 and MPEG-2: the size and the aspect, and whether it is progressive, with the chroma format.
std::pair<SetupBytes, SetupBytes> picture_layout_in(const SetupBytes& headers) {
    constexpr std::uint8_t sequence_header = 0xB3;
    constexpr std::uint8_t extension = 0xB5;
    return {after_start_code(headers, sequence_header, 4), after_start_code(headers, extension, 2)};
}

}  // namespace

bool DecoderSetup::is_like(const DecoderSetup& other) const {
    return connection == other.connection && codec_of(*this) == codec_of(other) && extradata == other.extradata &&
           palette == other.palette && headers == other.headers;
}

bool DecoderSetup::needs_new_decoder_after(const DecoderSetup& before) const {
    if (connection != before.connection || codec_of(*this) != codec_of(before)) return true;
    if (before.headers.empty() || headers == before.headers) return false;
    if (is_mpeg_video(codec_of(*this))) return picture_layout_in(headers) != picture_layout_in(before.headers);
    constexpr std::uint8_t object_layer = 0x20;
    constexpr std::ptrdiff_t bytes_up_to_size = 12;
    return codec_of(*this) == AV_CODEC_ID_MPEG4 && after_start_code(headers, object_layer, bytes_up_to_size) !=
                                                       after_start_code(before.headers, object_layer, bytes_up_to_size);
}

OwnedPacket DecoderSetup::added_to(const AVPacket& packet) const {
    const char* const action = "copying a packet";
    const std::span<const std::uint8_t> own(packet.data, packet.size);
    const std::size_t added = std::ranges::search(own, headers).empty() ? headers.size() : 0;
    OwnedPacket result = added == 0 ? clone_of(packet) : new_packet();
    if (added > 0) {
        check_status(av_new_packet(result.get(), static_cast<int>(added + own.size())), action);
        check_status(av_packet_copy_props(result.get(), &packet), action);
        std::ranges::copy(own, std::ranges::copy(headers, result->data).out);
    }
    for (const auto& [type, bytes] :
         {std::pair{AV_PKT_DATA_NEW_EXTRADATA, &extradata}, {AV_PKT_DATA_PALETTE, &palette}}) {
        if (bytes->empty() || !packet_side_data(packet, type).empty()) continue;
        std::ranges::copy(*bytes, allocated(av_packet_new_side_data(result.get(), type, bytes->size())));
    }
    return result;
}

const SharedSetup& SetupTracker::follow(const Demuxed& item, std::int64_t serial) {
    const AVPacket& packet = *item.packet;
    const AVCodecID codec = (*item.stream)->codecpar->codec_id;
    if (!setup_ || setup_->connection != item.connection || codec_of(*setup_) != codec) {
        setup_ = std::make_shared<DecoderSetup>(DecoderSetup{item.stream, item.connection});
        header_filter_.reset();
    }
    const auto update = [&](SetupBytes DecoderSetup::* part, std::span<const std::uint8_t> bytes) {
        if (bytes.empty() || std::ranges::equal(bytes, (*setup_).*part)) return;
        const auto changed = std::make_shared<DecoderSetup>(*setup_);
        ((*changed).*part).assign(bytes.begin(), bytes.end());
        setup_ = changed;
    };
    update(&DecoderSetup::extradata, packet_side_data(packet, AV_PKT_DATA_NEW_EXTRADATA));
    update(&DecoderSetup::palette, packet_side_data(packet, AV_PKT_DATA_PALETTE));
    if ((packet.flags & AV_PKT_FLAG_KEY) == 0) return setup_;

    update(&DecoderSetup::headers, headers_in(packet));
    if (!setup_->primer && is_one_of(codec, {AV_CODEC_ID_H264, AV_CODEC_ID_MPEG4})) {
        const auto primed = std::make_shared<DecoderSetup>(*setup_);
        primed->primer = setup_->added_to(packet);
        primed->primer_serial = serial;
        setup_ = primed;
    }
    return setup_;
}

SetupBytes SetupTracker::headers_in(const AVPacket& packet) {
    const AVCodecParameters& codec = *(*setup_->stream)->codecpar;
    const bool may_have_them = is_mpeg_video(codec.codec_id) ||
                               is_one_of(codec.codec_id, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG4});
    if (!may_have_them || has_unit_lengths(codec)) return {};
    if (!header_filter_) {
        const char* const action = "ffmpeg::Reader: setting up extract_extradata";
        AVBSFContext* filter = nullptr;
        check_status<Unsupported>(av_bsf_list_parse_str("extract_extradata", &filter), action);
        header_filter_.reset(filter);
        filter->par_in->codec_id = codec.codec_id;
        check_status(av_bsf_init(filter), action);
    }
    const OwnedPacket copy = clone_of(packet);
    av_packet_free_side_data(copy.get());
    if (av_bsf_send_packet(header_filter_.get(), copy.get()) < 0 ||
        av_bsf_receive_packet(header_filter_.get(), copy.get()) < 0) {
        return {};
    }
    const auto found = packet_side_data(*copy, AV_PKT_DATA_NEW_EXTRADATA);
    return {found.begin(), found.end()};
}

bool has_idr_picture(const AVPacket& packet, const AVCodecParameters& codec) {
    const auto is_idr = [](std::uint8_t unit_header) { return (unit_header & 0x1F) == 5; };
    const std::span<const std::uint8_t> bytes(packet.data, packet.size);
    if (!has_unit_lengths(codec)) {
        for (std::size_t i = 3; i < bytes.size(); ++i) {
            if (bytes[i - 1] == 1 && bytes[i - 2] == 0 && bytes[i - 3] == 0 && is_idr(bytes[i])) return true;
        }
        return false;
    }
    const std::size_t length_bytes = (codec.extradata[4] & 3) + 1;
    for (std::size_t at = 0; at + length_bytes < bytes.size();) {
        std::size_t length = 0;
        for (std::size_t i = 0; i < length_bytes; ++i) length = length << 8 | bytes[at++];
        if (is_idr(bytes[at])) return true;
        at += length;
    }
    return false;
}

}  // namespace rondo::ffmpeg

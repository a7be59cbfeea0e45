#include "ffmpeg/write/track.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr std::size_t most_subtitle_bytes = 1 << 18;

/// Subtitles as they are, or text in another form.
class SubtitleTrack : public Track {
public:
    SubtitleTrack(int index, const TrackContext& context, OwnedCodec decoder, OwnedCodec encoder)
        : index_(index), context_(context), decoder_(std::move(decoder)), encoder_(std::move(encoder)) {}

    void write(AVPacket& given, const SharedStream& /*stream*/, const Placement& placement) override {
        const OwnedPacket converted = encoder_ ? convert(given) : nullptr;
        if (encoder_ && !converted) return;
        AVPacket& packet = converted ? *converted : given;

        // Containers want the times to rise, in their own unit.
        constexpr double least_step = 0.0011;
        const double own_start = in_seconds(given.pts, given.time_base) + placement.offset;
        const double start = std::max({own_start, placement.from, 0.0, last_start_ + least_step});
        const double end = std::min(own_start + in_seconds(packet.duration, given.time_base), placement.to);
        if (end <= start && end <= std::max(placement.from, 0.0) && packet.duration > 0) return;
        last_start_ = start;
        packet.time_base = microsecond;
        packet.pts = packet.dts = in_units(start, microsecond);
        packet.duration = in_units(std::max(end - start, 0.0), microsecond);
        if (!context_.muxer.write(index_, packet)) report_damage();
    }

private:
    /// Null if it has no text. Its duration is in the unit of `given`.
    OwnedPacket convert(AVPacket& given) {
        AVSubtitle subtitle{};
        const std::unique_ptr<AVSubtitle, FreeWith<avsubtitle_free>> owner(&subtitle);
        int is_decoded = 0;
        if (avcodec_decode_subtitle2(decoder_.get(), &subtitle, &is_decoded, &given) < 0) report_damage();
        if (is_decoded == 0 || subtitle.num_rects == 0) return nullptr;
        subtitle.start_display_time = 0;
        bytes_.resize(most_subtitle_bytes);
        const int size =
            avcodec_encode_subtitle(encoder_.get(), bytes_.data(), static_cast<int>(bytes_.size()), &subtitle);
        if (size < 0) report_damage();
        if (size <= 0) return nullptr;
        OwnedPacket packet = new_packet();
        check_status(av_new_packet(packet.get(), size), "ffmpeg::Writer: converting a subtitle");
        std::copy_n(bytes_.begin(), size, packet->data);
        packet->flags = AV_PKT_FLAG_KEY;
        packet->duration = given.duration;
        return packet;
    }

    void report_damage() const {
        context_.damage.add_one(&Losses::damaged_packets);
        context_.damage.report(DamageLog::Finder::decoder,
                               fmt::format("its subtitles in stream {} are damaged", index_));
    }

    int index_;
    TrackContext context_;
    OwnedCodec decoder_;
    OwnedCodec encoder_;
    std::vector<std::uint8_t> bytes_;
    double last_start_ = -HUGE_VAL;
};

/// Null if it does not open.
OwnedCodec open_text_encoder(AVCodecID id, const AVCodecContext& decoder) {
    const AVCodec* codec = avcodec_find_encoder(id);
    if (codec == nullptr || decoder.subtitle_header == nullptr) return nullptr;
    OwnedCodec encoder(allocated(avcodec_alloc_context3(codec)));
    encoder->time_base = {1, 1000};
    encoder->subtitle_header = allocated(static_cast<std::uint8_t*>(av_mallocz(decoder.subtitle_header_size + 1)));
    encoder->subtitle_header_size = decoder.subtitle_header_size;
    std::copy_n(decoder.subtitle_header, decoder.subtitle_header_size, encoder->subtitle_header);
    return avcodec_open2(encoder.get(), codec, nullptr) >= 0 ? std::move(encoder) : nullptr;
}

}  // namespace

std::unique_ptr<Track> new_subtitle_track(int index, const SharedStream& stream, const TrackContext& context) {
    Muxer& muxer = context.muxer;
    if (const SharedStream copy = carried_stream(**stream); muxer.can_add_track() && muxer.takes(**copy)) {
        muxer.add_track(index, copy);
        return std::make_unique<SubtitleTrack>(index, context, nullptr, nullptr);
    }
    const AVCodecDescriptor* kind = avcodec_descriptor_get((*stream)->codecpar->codec_id);
    const bool is_text =
        kind != nullptr && (kind->props & AV_CODEC_PROP_TEXT_SUB) != 0 && kind->id != AV_CODEC_ID_EIA_608;
    OwnedCodec decoder = is_text && muxer.can_add_track() ? open_decoder(**stream) : nullptr;
    for (const AVCodecID id : {AV_CODEC_ID_MOV_TEXT, AV_CODEC_ID_ASS, AV_CODEC_ID_WEBVTT}) {
        OwnedCodec encoder = decoder ? open_text_encoder(id, *decoder) : nullptr;
        const SharedStream converted = encoder ? carried_stream(**stream, encoder.get()) : nullptr;
        if (!converted || !muxer.takes(**converted)) continue;
        muxer.add_track(index, converted);
        context.notes.add(fmt::format("{} was converted to {} for {}", describe_stream(index, **stream),
                                      avcodec_get_name(id), muxer.container().name()));
        return std::make_unique<SubtitleTrack>(index, context, std::move(decoder), std::move(encoder));
    }
    note_left_out(index, **stream, context);
    return nullptr;
}

}  // namespace rondo::ffmpeg

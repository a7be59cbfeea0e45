#include "ffmpeg/write/sound_encoder.hpp"
#include "ffmpeg/write/sound_line.hpp"

namespace rondo::ffmpeg {

namespace {

/// A decoder needs the packet before the first that is heard. MP4 can hide that one.
constexpr double run_up = 0.05;

bool is_described(const AVCodecParameters& codec) {
    return codec.sample_rate > 0 && codec.ch_layout.nb_channels > 0;
}

/// Cuts a packet of PCM down to the placement, and returns its new start.
double cut_samples(AVPacket& packet, const AVCodecParameters& codec, double start, const Placement& placement) {
    const int sample_bytes = av_get_bits_per_sample(codec.codec_id) / 8 * codec.ch_layout.nb_channels;
    if (!is_pcm(codec.codec_id) || sample_bytes == 0) return start;
    const AVRational sample{1, codec.sample_rate};
    const std::int64_t count = packet.size / sample_bytes;
    const std::int64_t first = std::clamp<std::int64_t>(in_units(placement.from - start, sample), 0, count);
    const std::int64_t last = std::clamp<std::int64_t>(in_units(placement.to - start, sample), first, count);
    packet.data += first * sample_bytes;
    packet.size = static_cast<int>(last - first) * sample_bytes;
    packet.time_base = sample;
    packet.duration = last - first;
    return start + in_seconds(first, sample);
}

/// Sound as it is, or encoded anew where the container cannot hold it or it changes its kind on the way. It is always
/// decoded, which is the only way to find its damage and its changes.
class SoundTrack : public Track {
public:
    SoundTrack(int index, SharedStream stream, const TrackContext& context)
        : index_(index), context_(context), source_(std::move(stream)), decoder_(open_decoder(**source_)) {}

    bool has_decoder() const { return decoder_ != nullptr; }

    /// Adds the track to the file, or says why not.
    bool declare(const AVStream& stream) {
        is_declared_ = true;
        Muxer& muxer = context_.muxer;
        if (muxer.can_add_track()) choose_coding(stream);
        if (!written_) {
            note_left_out(index_, stream, context_);
            return false;
        }
        muxer.add_track(index_, written_);
        line_.emplace(index_, written_, context_);
        return true;
    }

    void write(AVPacket& packet, const SharedStream& stream, const Placement& placement) override {
        if (is_declared_ && !line_) return;
        if (stream != source_) decoder_ = open_decoder(**(source_ = stream));
        const double start = in_seconds(packet.pts, packet.time_base) + placement.offset;
        std::vector<OwnedFrame> frames;
        if (!decode(packet, frames)) {
            note_failure(start, placement);
            // Another decoder may play what this one cannot make anything of.
            if (has_decoded_ || !is_copied_) return;
        } else if (!frames.empty()) {
            note_success();
        }
        if (!is_declared_ && (frames.empty() || !declare(**described_by_decoder()))) return;

        if (is_copied_ && fits_track(frames)) return copy(packet, frames, start, placement);
        if (!decoder_) context_.notes.add(fmt::format("part of {} was left out", describe_stream(index_, **source_)));
        double time = start;
        for (const OwnedFrame& frame : frames) {
            const double duration = static_cast<double>(frame->nb_samples) / frame->sample_rate;
            convert(*frame, time, placement);
            time += duration;
        }
    }

    void end() override {
        end_conversion();
        if (line_) line_->end();
        if (failures_before_success_ > 0 && !has_decoded_ && !is_copied_) {
            context_.notes.add(fmt::format("{} was left out: it does not decode", describe_stream(index_, **source_)));
        }
    }

private:
    void choose_coding(const AVStream& stream) {
        const Muxer& muxer = context_.muxer;
        if (const SharedStream copy = carried_stream(stream); muxer.takes(**copy)) {
            written_ = copy;
            is_copied_ = true;
            return;
        }
        const AVCodec* const encoders[] = {avcodec_find_encoder(AV_CODEC_ID_AAC),
                                           avcodec_find_encoder_by_name("libopus"),
                                           avcodec_find_encoder(muxer.container().format().audio_codec)};
        for (const AVCodec* codec : encoders) {
            if (!decoder_ || codec == nullptr || !muxer.container().takes(codec->id)) continue;
            StreamCopy wanted(stream);
            for (const int rate : {stream.codecpar->sample_rate, 48000}) {
                wanted->codecpar->sample_rate = rate;
                const OwnedCodec encoder = open_sound_encoder(codec, *wanted->codecpar, /*is_exact=*/false);
                const SharedStream converted = encoder ? carried_stream(stream, encoder.get()) : nullptr;
                if (!converted || !muxer.takes(**converted)) continue;
                written_ = converted;
                encoder_kind_ = codec;
                const int channels = encoder->ch_layout.nb_channels;
                return context_.notes.add(fmt::format(
                    "{} was converted to {}{} for {}", describe_stream(index_, stream), avcodec_get_name(codec->id),
                    channels < stream.codecpar->ch_layout.nb_channels ? " in stereo" : "", muxer.container().name()));
            }
        }
    }

    SharedStream described_by_decoder() const {
        auto described = std::make_shared<StreamCopy>(*source_);
        check_status(avcodec_parameters_from_context((*described)->codecpar, decoder_.get()), "describing sound");
        return described;
    }

    bool decode(const AVPacket& packet, std::vector<OwnedFrame>& frames) {
        if (!decoder_) return true;
        int status = avcodec_send_packet(decoder_.get(), &packet);
        const bool is_sent = status >= 0;
        for (OwnedFrame frame = new_frame(); (status = avcodec_receive_frame(decoder_.get(), frame.get())) >= 0;) {
            if (frame->sample_rate > 0) frames.push_back(std::exchange(frame, new_frame()));
        }
        return is_sent && status == AVERROR(EAGAIN);
    }

    /// A stream that is joined on the way, or cut, may begin with the rest of a packet.
    void note_failure(double start, const Placement& placement) {
        if (has_decoded_) return report_damage(start);
        if (!context_.is_live && start > placement.from + run_up) ++failures_before_success_;
    }

    void note_success() {
        if (std::exchange(has_decoded_, true)) return;
        for (; failures_before_success_ > 0; --failures_before_success_) report_damage(0);
    }

    void report_damage(double start) const {
        context_.damage.add_one(&Losses::damaged_packets);
        context_.damage.report(DamageLog::Finder::decoder, fmt::format("its sound is damaged near {:.1f} s", start));
    }

    /// The first frames say what the track is: a header may name the rate of HE-AAC's core. Dolby's and MPEG's packets
    /// say their own channels, and players follow.
    bool fits_track(const std::vector<OwnedFrame>& frames) {
        const AVCodecParameters& track = *(*written_)->codecpar;
        const AVCodecParameters& source = *(*source_)->codecpar;
        const auto header_of = [](const AVCodecParameters& codec) {
            return std::span(codec.extradata, codec.extradata_size);
        };
        if (source.codec_id != track.codec_id || !std::ranges::equal(header_of(source), header_of(track))) return false;
        if (frames.empty()) return true;
        const bool may_change_channels =
            is_one_of(track.codec_id, {AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_DTS});
        const std::pair kind(frames[0]->sample_rate, may_change_channels ? 0 : frames[0]->ch_layout.nb_channels);
        if (!first_kind_) first_kind_ = kind;
        return kind == first_kind_;
    }

    void copy(AVPacket& packet, const std::vector<OwnedFrame>& frames, double start, const Placement& placement) {
        end_conversion();
        if (packet.duration <= 0 && !frames.empty()) {
            packet.time_base = {1, frames[0]->sample_rate};
            for (const OwnedFrame& frame : frames) packet.duration += frame->nb_samples;
        }
        start = cut_samples(packet, *(*written_)->codecpar, start, placement);
        const double duration = in_seconds(packet.duration, packet.time_base);
        const bool has_run_up = context_.muxer.container().is_mp4() && placement.from < run_up;
        if (packet.size == 0 || start + duration / 2 < placement.from - (has_run_up ? run_up : 0)) return;
        line_->add(clone_of(packet), start);
    }

    void convert(AVFrame& frame, double start, const Placement& placement) {
        if (converter_ && !converter_->reaches(start)) end_conversion();
        if (!converter_) {
            const AVCodecParameters& track = *(*written_)->codecpar;
            // An encoder's packets fit only the header that it made itself, unless they need none.
            const bool can_join = !is_copied_ || silent_packet(track);
            const AVCodec* codec = is_copied_ ? avcodec_find_encoder(track.codec_id) : encoder_kind_;
            if (OwnedCodec encoder = can_join ? open_sound_encoder(codec, track, /*is_exact=*/true) : nullptr) {
                converter_.emplace(std::move(encoder), [this](OwnedPacket packet) {
                    const double time = in_seconds(packet->pts, packet->time_base);
                    line_->add(std::move(packet), time);
                });
            }
        }
        const bool is_converted = converter_ && converter_->add(frame, start, placement);
        if (is_converted && !is_copied_) return;
        context_.notes.add(fmt::format("{} changes its kind on the way, and that part was {}",
                                       describe_stream(index_, **written_), is_converted ? "converted" : "left out"));
    }

    void end_conversion() {
        if (converter_) converter_->end();
        converter_.reset();
    }

    int index_;
    TrackContext context_;
    SharedStream source_;
    OwnedCodec decoder_;
    bool has_decoded_ = false;
    std::size_t failures_before_success_ = 0;
    std::optional<std::pair<int, int>> first_kind_;

    bool is_declared_ = false;
    SharedStream written_;  ///< Null if the track is left out.
    bool is_copied_ = false;
    const AVCodec* encoder_kind_ = nullptr;
    std::optional<SoundLine> line_;
    std::optional<SoundEncoder> converter_;
};

}  // namespace

std::unique_ptr<Track> new_sound_track(int index, const SharedStream& stream, const TrackContext& context) {
    auto track = std::make_unique<SoundTrack>(index, stream, context);
    // A stream that has had no packet yet is described by its first.
    if (!is_described(*(*stream)->codecpar) && track->has_decoder()) return track;
    return track->declare(**stream) ? std::move(track) : nullptr;
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/muxer.hpp"

#include "ffmpeg/tags.hpp"

namespace rondo::ffmpeg {

namespace {

/// Without the entries that describe the old file's making and coding.
void copy_metadata(AVDictionary*& to, const AVDictionary* from) {
    check_status(av_dict_copy(&to, from, 0), "ffmpeg::Writer: copying metadata");
    for (const char* key :
         {"encoder", "duration", "major_brand", "minor_version", "compatible_brands", "rotate", "alpha_mode"}) {
        av_dict_set(&to, key, nullptr, 0);
    }
}

AVStream& add_copy_of(AVFormatContext& output, const AVStream& source) {
    AVStream& stream = *allocated(avformat_new_stream(&output, nullptr));
    check_status(avcodec_parameters_copy(stream.codecpar, source.codecpar), "ffmpeg::Writer: copying a stream");
    stream.codecpar->codec_tag = 0;
    stream.time_base = source.time_base;
    stream.disposition = source.disposition;
    copy_metadata(stream.metadata, source.metadata);
    return stream;
}

std::string describe_stream(const AVStream& stream) {
    const bool is_cover = (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
    const char* kind = is_cover ? "cover art" : av_get_media_type_string(stream.codecpar->codec_type);
    return fmt::format("stream {} ({}, {})", stream.index, kind != nullptr ? kind : "unknown",
                       avcodec_get_name(stream.codecpar->codec_id));
}

}  // namespace

Muxer::Muxer(const Container& container, AVIOContext* io, const std::filesystem::path& path, Notes& notes)
    : container_(container),
      notes_(notes),
      action_(fmt::format("ffmpeg::Writer: cannot write {} as {}", path.string(), container.name())),
      output_(new_output()),
      video_(allocated(avformat_new_stream(output_.get(), nullptr))) {
    if (!container.is_null()) output_->pb = io;
    video_->disposition = AV_DISPOSITION_DEFAULT;
}

Muxer::OwnedOutput Muxer::new_output() const {
    AVFormatContext* output = nullptr;
    check_status(avformat_alloc_output_context2(&output, &container_.format(), nullptr, nullptr), action_);
    // Or audio that starts a little before zero would move the video.
    if (container_.is_matroska()) output->avoid_negative_ts = 0;
    // For more than 8 bits.
    if (container_.is_y4m()) output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    return OwnedOutput(output);
}

void Muxer::carry_over(const Demuxer& source) {
    if (container_.is_null()) return;
    copy_metadata(output_->metadata, source.container().metadata);
    copy_metadata(video_->metadata, source.video().metadata);
    copy_chapters(source.container());
    for (const AVStream* stream : streams_of(source.container())) {
        if (stream == &source.video()) continue;
        if (can_carry(*stream)) {
            carried_[stream->index] = {&add_copy_of(*output_, *stream), stream->time_base};
        } else {
            notes_.add(fmt::format("{} was left out: it cannot be copied into {}", describe_stream(*stream),
                                   container_.name()));
        }
    }
}

bool Muxer::can_carry(const AVStream& stream) const {
    const AVCodecParameters& codec = *stream.codecpar;
    const bool is_font = codec.codec_type == AVMEDIA_TYPE_ATTACHMENT && container_.name() == "matroska";
    const bool is_played = is_one_of(codec.codec_type, {AVMEDIA_TYPE_AUDIO, AVMEDIA_TYPE_SUBTITLE});
    if (!is_font && !(is_played && container_.takes(codec.codec_id))) return false;
    if (container_.name() == "mxf") return codec.sample_rate == 48000;  // Its trial would need video too.

    // Only the muxer knows all its rules, so it writes a header on trial, with the streams so far.
    const auto drop_memory = [](AVIOContext* io) {
        std::uint8_t* bytes = nullptr;
        avio_close_dyn_buf(io, &bytes);
        av_free(bytes);
    };
    AVIOContext* io = nullptr;
    check_status(avio_open_dyn_buf(&io), action_);
    const std::unique_ptr<AVIOContext, decltype(drop_memory)> memory(io, drop_memory);
    const OwnedOutput trial = new_output();
    trial->pb = io;
    for (const auto& [index, carried] : carried_) add_copy_of(*trial, *carried.stream);
    add_copy_of(*trial, stream);
    return avformat_write_header(trial.get(), nullptr) >= 0;
}

void Muxer::copy_chapters(const AVFormatContext& source) {
    if (source.nb_chapters == 0) return;
    output_->chapters = allocated(static_cast<AVChapter**>(av_calloc(source.nb_chapters, sizeof(AVChapter*))));
    for (const AVChapter* chapter : std::span(source.chapters, source.nb_chapters)) {
        auto* copy = allocated(static_cast<AVChapter*>(av_memdup(chapter, sizeof(AVChapter))));
        copy->metadata = nullptr;
        output_->chapters[output_->nb_chapters++] = copy;
        copy_metadata(copy->metadata, chapter->metadata);
    }
}

void Muxer::start(const AVCodecContext& encoder, const Properties& first) {
    check_status(avcodec_parameters_from_context(video_->codecpar, &encoder), action_);
    video_->time_base = container_.has_fixed_rate() ? encoder.time_base : first.time_base;
    video_->avg_frame_rate = container_.has_fixed_rate() ? encoder.framerate : first.frame_rate;
    tag_stream(*video_, first);
    if (first.timestamp < 0 || (first.timestamp > 0 && container_.has_fixed_rate())) {
        origin_ = first.timestamp;
        origin_time_base_ = first.time_base;
        notes_.add("the timestamps were moved to start at 0");
    }

    Dictionary options;
    if (container_.is_mp4()) {
        // The start and the length are in this scale, which would be milliseconds.
        const int scale = first.time_base.den;
        options.set("movie_timescale", std::to_string(scale < 1000 ? 1000 * scale : scale));
        if (first.range != AVCOL_RANGE_UNSPECIFIED) options.set("movflags", "+write_colr");
        if (encoder.codec_id == AV_CODEC_ID_HEVC) video_->codecpar->codec_tag = MKTAG('h', 'v', 'c', '1');
    }
    check_status(avformat_write_header(output_.get(), options.address()), action_);
}

TimeSpan Muxer::place_frame(const Properties& properties) {
    const AVRational unit = video_->time_base;
    const std::int64_t given = properties.timestamp - av_rescale_q(origin_, origin_time_base_, properties.time_base);
    const std::int64_t start = av_rescale_q(given, properties.time_base, unit);
    const std::int64_t end = av_rescale_q(given + properties.duration, properties.time_base, unit);

    TimeSpan span{start, std::max<std::int64_t>(end - start, 1)};
    if (container_.has_no_timestamps()) {
        span = {frames_placed_, 1};
        if (span.start != start) {
            notes_.add(fmt::format("{} has no timestamps, so the frames are at an even rate", container_.name()));
        }
    } else {
        span.start = video_timeline_.place(span);
        if (span.start != start) notes_.add("timestamps that did not rise were moved on");
        if (av_rescale_q(start, unit, properties.time_base) != given) {
            notes_.add(
                fmt::format("the timestamps were rounded to {}/{} s for {}", unit.num, unit.den, container_.name()));
        }
    }
    if (frames_placed_++ == 0) start_seconds_ = static_cast<double>(span.start) * av_q2d(unit);
    return span;
}

void Muxer::write_video(AVPacket& packet) {
    packet.stream_index = video_->index;
    check_status(av_interleaved_write_frame(output_.get(), &packet), action_);
}

bool Muxer::is_priming(std::int64_t time, AVRational time_base) {
    constexpr AVRational longest_priming{1, 10};
    return av_compare_ts(-time, time_base, 1, longest_priming) <= 0;
}

/// Audio before zero primes its decoder, or was edited out. Few containers can say so.
bool Muxer::can_start_at(std::int64_t time, AVRational time_base) const {
    if (time >= 0 || container_.is_mp4()) return true;
    return container_.is_matroska() && is_priming(time, time_base);
}

void Muxer::write_carried(AVPacket& packet) {
    const auto found = carried_.find(packet.stream_index);
    if (found == carried_.end()) return;
    auto& [stream, source_time_base, timeline] = found->second;
    av_packet_rescale_ts(&packet, source_time_base, stream->time_base);
    if (packet.dts == AV_NOPTS_VALUE) packet.dts = packet.pts;
    if (packet.dts != AV_NOPTS_VALUE) {
        std::int64_t time = packet.dts - av_rescale_q(origin_, origin_time_base_, stream->time_base);
        if (!can_start_at(time, stream->time_base)) {
            if (!is_priming(time, stream->time_base))
                notes_.add("sound or subtitles from before the first frame were left out");
            return;
        }
        time = timeline.place({time, packet.duration});
        packet.pts = packet.dts = time;
    }
    packet.stream_index = stream->index;
    packet.pos = -1;
    check_status(av_interleaved_write_frame(output_.get(), &packet), action_);
}

void Muxer::finish() {
    check_status(av_write_trailer(output_.get()), action_);
}

}  // namespace rondo::ffmpeg

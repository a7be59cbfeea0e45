#include "ffmpeg/write/muxer.hpp"

#include <thread>

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

/// FFmpeg would wait for VP8's and VP9's next packet for ever, and hold all others until then.
constexpr std::size_t most_packets_without_video = 1024;

void set_entries(AVDictionary*& dictionary, const std::map<std::string, std::string>& entries) {
    for (const auto& [key, value] : entries) check_status(av_dict_set(&dictionary, key.c_str(), value.c_str(), 0), key);
}

AVStream& add_copy_of(AVFormatContext& output, const AVStream& source) {
    AVStream& stream = *allocated(avformat_new_stream(&output, nullptr));
    copy_stream(source, stream);
    return stream;
}

bool has_layout(const AVStream& stream) {
    return !side_data_of(stream, AV_PKT_DATA_STEREO3D).empty() || !side_data_of(stream, AV_PKT_DATA_SPHERICAL).empty();
}

}  // namespace

Muxer::Muxer(const Container& container, Target target, const WriterOptions& options)
    : container_(container),
      target_(std::move(target)),
      action_(fmt::format("ffmpeg::Writer: cannot write {} as {}", target_.path.string(), container.name())),
      watchdog_(options.timeout, {}),
      is_paced_(
          is_one_of<std::string_view>(target_.scheme(), {"rtsp", "rtsps", "rtmp", "rtmps", "rtp", "srt", "udp"})) {
    Dictionary given(options.container_options);
    // Seven packets of a transport stream, which is what receivers expect.
    const bool sets_packet_size = target_.scheme() == "udp" && !given.has("pkt_size");
    if (sets_packet_size) given.set("pkt_size", "1316");
    if (!target_.url.empty() && (container.format().flags & AVFMT_NOFILE) == 0)
        file_.emplace(target_, &watchdog_, &given);
    options_ = entries_of(*given.address());

    const OwnedContainer trial = new_output();
    for (const auto& [key, value] : options_) {
        const int status = av_opt_set(trial.get(), key.c_str(), value.c_str(), AV_OPT_SEARCH_CHILDREN);
        if (status >= 0) continue;
        refuse("ffmpeg::Writer: {0} has no option {1}{2}; see `ffmpeg -h muxer={0}`", container.name(), key,
               status == AVERROR_OPTION_NOT_FOUND ? "" : " with the value " + value);
    }
    if (target_.url.empty()) file_.emplace(target_);
}

std::filesystem::path Muxer::spool_folder() const {
    std::error_code none;
    return temporary().empty() ? std::filesystem::temp_directory_path(none) : temporary().parent_path();
}

void Muxer::expect_late_tracks() {
    if (!temporary().empty()) journal_.emplace(spool_folder());
}

OwnedContainer Muxer::new_output() const {
    // Some muxers open the file again by this name.
    const std::string url = temporary().empty() ? target_.url : file_url(temporary());
    AVFormatContext* output = nullptr;
    check_status(avformat_alloc_output_context2(&output, &container_.format(), nullptr, url.c_str()), action_);
    // Or audio that starts a little before zero would move the video.
    if (container_.is_matroska()) output->avoid_negative_ts = 0;
    // For more than 8 bits.
    if (container_.is_y4m()) output->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    return OwnedContainer(output);
}

bool Muxer::takes(const AVStream& stream) const {
    const AVCodecParameters& codec = *stream.codecpar;
    const bool is_font = codec.codec_type == AVMEDIA_TYPE_ATTACHMENT && container_.name() == "matroska";
    const bool is_played = is_one_of(codec.codec_type, {AVMEDIA_TYPE_AUDIO, AVMEDIA_TYPE_SUBTITLE});
    if (!is_font && !(is_played && container_.takes(codec.codec_id))) return false;
    if (container_.name() == "mxf") return codec.sample_rate == 48000;  // Its trial would need video too.
    if (container_.is_rtp())
        return codec.codec_id != AV_CODEC_ID_AAC || codec.extradata_size > 0 || container_.name() != "rtsp";

    // Only the muxer knows all its rules, so it writes a header on trial, with the streams so far.
    const auto drop_memory = [](AVIOContext* io) {
        std::uint8_t* bytes = nullptr;
        avio_close_dyn_buf(io, &bytes);
        av_free(bytes);
    };
    AVIOContext* io = nullptr;
    check_status(avio_open_dyn_buf(&io), action_);
    const std::unique_ptr<AVIOContext, decltype(drop_memory)> memory(io, drop_memory);
    const OwnedContainer trial = new_output();
    trial->pb = io;
    for (const auto& [track, other] : tracks_) {
        if (track != video_track) add_copy_of(*trial, **other);
    }
    add_copy_of(*trial, stream);
    Dictionary options(options_);
    return avformat_write_header(trial.get(), options.address()) >= 0;
}

void Muxer::add_track(int track, SharedStream stream) {
    tracks_[track] = std::move(stream);
    if (!output_) return;
    PacketSpool written = std::exchange(*journal_, PacketSpool(spool_folder()));
    output_.reset();
    file_->start_over();
    write_header();
    while (const OwnedPacket packet = written.pop()) write(packet->stream_index, *packet);
}

AVRational Muxer::start(SharedStream video) {
    tracks_[video_track] = std::move(video);
    write_header();
    return streams_.at(video_track)->time_base;
}

void Muxer::write_header() {
    output_ = new_output();
    if (file_ && !container_.is_null()) output_->pb = file_->io();
    if (!target_.url.empty()) output_->interrupt_callback = interrupt_by(watchdog_);
    set_entries(output_->metadata, metadata_);
    for (const auto& [track, stream] : tracks_) streams_[track] = &add_copy_of(*output_, **stream);
    if (!takes_late_chapters()) add_chapters();

    const AVStream& video = **tracks_.at(video_track);
    std::map<std::string, std::string> settings = options_;
    if (container_.is_mp4()) {
        // The start and the length are in this scale, which would be milliseconds.
        const int scale = video.time_base.den;
        settings.try_emplace("movie_timescale", std::to_string(scale < 1000 ? 1000 * scale : scale));
        const std::string own = settings["movflags"];
        settings["movflags"] = fmt::format("+write_colr{}{}{}", file_->is_seekable() ? "" : "+frag_keyframe+delay_moov",
                                           own.empty() || own[0] == '+' || own[0] == '-' ? "" : "+", own);
        if (has_layout(video)) output_->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    }
    if (container_.name() == "rtsp") settings.try_emplace("rtsp_transport", "tcp");
    Dictionary options(settings);
    watchdog_.feed();
    check(avformat_write_header(output_.get(), options.address()));
}

bool Muxer::takes_late_chapters() const {
    const bool has_own_layout =
        options_.contains("movflags") && options_.at("movflags").find("frag") != std::string::npos;
    return (container_.is_mp4() || container_.is_matroska()) && file_->is_seekable() && !has_own_layout;
}

void Muxer::add_chapters() {
    if (chapters_.empty()) return;
    constexpr AVRational millisecond{1, 1000};
    output_->chapters = allocated(static_cast<AVChapter**>(av_calloc(chapters_.size(), sizeof(AVChapter*))));
    for (const Chapter& chapter : chapters_) {
        auto* added = allocated(static_cast<AVChapter*>(av_mallocz(sizeof(AVChapter))));
        output_->chapters[output_->nb_chapters++] = added;
        added->id = output_->nb_chapters;
        added->time_base = millisecond;
        added->start = in_units(chapter.start, millisecond);
        added->end = in_units(chapter.end, millisecond);
        set_entries(added->metadata, chapter.metadata);
    }
}

bool Muxer::write(int track, AVPacket& packet) {
    if (journal_ && journal_->file_bytes() > most_journal_bytes) journal_.reset();
    packet.stream_index = track;
    if (journal_) journal_->push(packet);
    if (track == video_track && is_paced_) wait_until_shown(packet);
    return write_now(track, packet);
}

bool Muxer::write_now(int track, AVPacket& packet) {
    const AVStream& stream = *streams_.at(track);
    av_packet_rescale_ts(&packet, packet.time_base, stream.time_base);
    packet.time_base = stream.time_base;
    packet.stream_index = stream.index;
    packet.pos = -1;
    watchdog_.feed();
    const int status = av_interleaved_write_frame(output_.get(), &packet);
    const bool is_refused =
        track != video_track && is_one_of(status, {AVERROR(EINVAL), AVERROR_INVALIDDATA, AVERROR_PATCHWELCOME});
    check(is_refused ? 0 : status);
    packets_since_video_ = track == video_track ? 0 : packets_since_video_ + 1;
    if (packets_since_video_ % most_packets_without_video == most_packets_without_video - 1) {
        check(av_interleaved_write_frame(output_.get(), nullptr));
    }
    return !is_refused;
}

/// A receiver drops what comes much sooner. It gets no pause that is long enough to time out.
void Muxer::wait_until_shown(const AVPacket& packet) {
    constexpr Seconds longest_pause{1};
    const Seconds time(in_seconds(packet.dts, packet.time_base));
    const std::chrono::time_point<std::chrono::steady_clock, Seconds> now = std::chrono::steady_clock::now();
    time_of_zero_ = std::min(time_of_zero_.value_or(now - time), now + longest_pause - time);
    std::this_thread::sleep_until(*time_of_zero_ + time);
}

void Muxer::end() {
    if (takes_late_chapters()) add_chapters();
    watchdog_.feed();
    check(av_write_trailer(output_.get()));
    if (file_) file_->close();
}

void Muxer::check(int status) const {
    if (file_) file_->check();
    if (status < 0) watchdog_.check(action_);
    check_file_status(status, action_);
}

}  // namespace rondo::ffmpeg

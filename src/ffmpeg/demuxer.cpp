#include "ffmpeg/demuxer.hpp"

#include "ffmpeg/file_structure.hpp"

namespace rondo::ffmpeg {

namespace {

/// A demuxer that fails this often without a packet between will not recover.
constexpr std::size_t most_read_failures = 1000;

AVFormatContext* open_container(const std::filesystem::path& path) {
    Dictionary options;
    options.set("protocol_whitelist", "file");  // for the files that a playlist names, too
    options.set("pattern_type", "none");        // "%d" in a picture's name is no sequence
    AVFormatContext* container = nullptr;
    const int status = avformat_open_input(&container, file_url(path).c_str(), nullptr, options.address());
    if (status >= 0) return container;

    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    const bool is_pipe = error == std::errc::not_supported;
    if (status == AVERROR(EACCES) || (error && !is_pipe)) {
        refuse("ffmpeg::Reader: cannot open {}: {}", path.string(), error ? error.message() : error_text(status));
    }
    if (size == 0) refuse<CorruptData>("ffmpeg::Reader: {} is empty", path.string());
    refuse<CorruptData>("ffmpeg::Reader: {} is not a video file, or its header is damaged or cut off: {}",
                        path.string(), error_text(status));
}

/// The default one, or else the first; null if there is none.
AVStream* video_stream_of(const AVFormatContext& container) {
    AVStream* first = nullptr;
    for (AVStream* stream : streams_of(container)) {
        const bool is_still =
            (stream->disposition & (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)) != 0;
        if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || is_still) continue;
        if ((stream->disposition & AV_DISPOSITION_DEFAULT) != 0) return stream;
        if (first == nullptr) first = stream;
    }
    return first;
}

}  // namespace

Demuxer::Demuxer(const std::filesystem::path& path) : path_(path), container_(open_container(path)) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (!error) file_size_ = static_cast<std::int64_t>(size);
    if (container_->pb != nullptr) video_end_ = avio_tell(container_->pb);

    const int status = avformat_find_stream_info(container_.get(), nullptr);
    video_ = video_stream_of(*container_);
    if (video_ == nullptr) {
        check_status<CorruptData>(status, fmt::format("ffmpeg::Reader: {} is damaged", path.string()));
        refuse("ffmpeg::Reader: {} holds no video", path.string());
    }
    packets_missing_ = packets_past_end();
}

OwnedPacket Demuxer::next() {
    has_started_ = true;
    while (!has_ended_) {
        OwnedPacket packet = new_packet();
        if (const int status = av_read_frame(container_.get(), packet.get()); status < 0) {
            take_failure(status);
            continue;
        }
        failures_in_a_row_ = 0;
        if (!is_whole(*packet) || packet->size == 0) continue;
        if (packet->stream_index == video_->index) {
            if (packet->pos >= 0) video_end_ = packet->pos + packet->size;
            return packet;
        }
        if (other_packets_) other_packets_(std::move(packet));
    }
    return nullptr;
}

/// MP4's demuxer goes by time, so it can fail on a packet of one stream while the file still has some of another.
std::size_t Demuxer::packets_past_end() const {
    if (!file_size_ || !std::string_view(container_->iformat->name).starts_with("mov")) return 0;
    std::size_t count = 0;
    for (AVStream* stream : streams_of(*container_)) {
        for (int i = 0; i < avformat_index_get_entries_count(stream); ++i) {
            if (avformat_index_get_entry(stream, i)->pos >= *file_size_) ++count;
        }
    }
    return count;
}

bool Demuxer::is_whole(const AVPacket& packet) {
    // DV's demuxer fills a short frame up with the one before.
    if (is("dv") && file_size_ && packet.stream_index == video_->index && packet.pos + packet.size > *file_size_) {
        report(cut_off_at(*file_size_, packet.pos + packet.size));
        has_ended_ = true;
        return false;
    }
    // A transport stream has the flag where two whole files were joined, too, so there the decoder judges.
    if ((packet.flags & AV_PKT_FLAG_CORRUPT) != 0 && !is("mpegts")) {
        report(fmt::format("it is cut off or damaged in a packet near byte {}",
                           packet.pos >= 0 ? packet.pos : video_end_));
        return false;
    }
    return true;
}

void Demuxer::take_failure(int status) {
    if (status == AVERROR(ENOMEM)) check_status(status, "ffmpeg::Reader");
    if (packets_missing_ > 0) {
        report(fmt::format("it is cut off, without the last {} packets of its index", packets_missing_));
        --packets_missing_;
        return;
    }
    if (status != AVERROR_EOF) {
        report(fmt::format("it cannot be read after byte {}: {}", video_end_, error_text(status)));
        if (++failures_in_a_row_ < most_read_failures) return;
    }
    has_ended_ = true;
    if (std::string cause = damage_in_outline(); !cause.empty()) damage_ = std::move(cause);
}

std::string Demuxer::damage_in_outline() const {
    if (!file_size_) return {};
    if (is("yuv4mpegpipe") && video_end_ < *file_size_) {
        return fmt::format("it is cut off or damaged in the frame at byte {}", video_end_);
    }
    std::int64_t unit = 0;
    if (is("mpegts") && av_opt_get_int(container_->priv_data, "ts_packetsize", 0, &unit) >= 0 && unit > 0 &&
        *file_size_ % unit != 0) {
        return cut_off_at(*file_size_, *file_size_ + unit - *file_size_ % unit);
    }
    return structural_damage(path_, container_->iformat->name);
}

void Demuxer::report(std::string damage) {
    if (damage_.empty()) damage_ = std::move(damage);
}

}  // namespace rondo::ffmpeg

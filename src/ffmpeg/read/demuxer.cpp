#include "ffmpeg/read/demuxer.hpp"

#include "ffmpeg/read/file_structure.hpp"

namespace rondo::ffmpeg {

namespace {

using Finder = DamageLog::Finder;

/// A demuxer that fails this often without a packet between will not recover.
constexpr std::size_t most_read_failures = 1000;

std::size_t entries_past(const AVFormatContext& container, std::int64_t size) {
    std::size_t count = 0;
    for (AVStream* stream : streams_of(container)) {
        for (int i = 0; i < avformat_index_get_entries_count(stream); ++i) {
            if (avformat_index_get_entry(stream, i)->pos >= size) ++count;
        }
    }
    return count;
}

void remove_side_data(AVPacket& packet, std::initializer_list<AVPacketSideDataType> types) {
    for (int i = packet.side_data_elems - 1; i >= 0; --i) {
        if (!is_one_of(packet.side_data[i].type, types)) continue;
        av_free(packet.side_data[i].data);
        packet.side_data[i] = packet.side_data[--packet.side_data_elems];
    }
}

std::int64_t time_of(const Landmark& landmark) {
    return landmark.pts != AV_NOPTS_VALUE ? landmark.pts : landmark.dts;
}

}  // namespace

Demuxer::Demuxer(const SharedSource& source, DamageLog& damage)
    : source_(source),
      damage_(damage),
      input_(source, [this](const std::string& message) { report(Finder::message, "FFmpeg reports: " + message); }),
      outline_(std::make_shared<Outline>(input_, *source)),
      streams_(outline_->streams) {
    // MP4's demuxer goes by time, so it can fail on a packet of one stream while the file still has some of another.
    if (const auto size = input_.size(); size && outline_->is("mov")) {
        packets_past_end_ = entries_past(input_.container(), *size);
    }
}

void Demuxer::set_wants_others(bool wants) {
    // Only where it spares reading: elsewhere the timeline needs the sound, or the demuxer sees damage in it.
    if (!outline_->is("mov")) return;
    for (AVStream* stream : streams_of(input_.container())) {
        if (stream != &video()) stream->discard = wants ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    }
}

Demuxed Demuxer::next() {
    if (found_.packet) return std::exchange(found_, {});
    while (!has_ended_) {
        OwnedPacket packet = new_packet();
        if (const int status = input_.read(*packet); status < 0) {
            take_failure(status);
            continue;
        }
        failures_in_a_row_ = 0;
        if (!is_wanted(*packet)) continue;
        const bool is_video = packet->stream_index == video().index;
        inspect(*packet, is_video);
        if (packet->size == 0) continue;
        const SharedStream& stream = stream_of(*packet);
        packet->time_base = (*stream)->time_base;
        const Landmark landmark{packet->pos, packet->size, packet->pts, packet->dts};
        return {std::move(packet), stream, is_video, landmark};
    }
    return {};
}

bool Demuxer::is_wanted(const AVPacket& packet) const {
    return std::ranges::count(outline_->foreign_streams, packet.stream_index) == 0;
}

/// A stream may appear at any time, or get its codec with a later packet.
const SharedStream& Demuxer::stream_of(const AVPacket& packet) {
    const AVStream& stream = *input_.container().streams[packet.stream_index];
    streams_.resize(std::max<std::size_t>(streams_.size(), packet.stream_index + 1));
    SharedStream& copy = streams_[packet.stream_index];
    if (!copy || (*copy)->codecpar->codec_id != stream.codecpar->codec_id) {
        copy = std::make_shared<StreamCopy>(stream);
        (*copy)->r_frame_rate = outline_->info.frame_rate;
    }
    return copy;
}

bool Demuxer::seeks_by_bytes() const {
    const int flags = input_.container().iformat->flags;
    return (flags & AVFMT_NO_BYTE_SEEK) == 0 && !outline_->is("hls") &&
           (outline_->clock == ClockKind::may_jump || (flags & AVFMT_NOTIMESTAMPS) != 0);
}

bool Demuxer::go_to(const Landmark& target, const Landmark& from) {
    const bool by_bytes = seeks_by_bytes();
    const auto place_of = [&](const Landmark& landmark) { return by_bytes ? landmark.position : time_of(landmark); };
    const std::int64_t unknown = by_bytes ? -1 : AV_NOPTS_VALUE;
    if (failure_ || place_of(target) == unknown || place_of(from) == unknown) return false;

    has_moved_ = is_searching_ = true;
    has_ended_ = false;
    found_ = {};
    packets_to_key_frame_ = 0;
    if (input_.seek(video().index, place_of(from), by_bytes ? AVSEEK_FLAG_BYTE : AVSEEK_FLAG_BACKWARD) >= 0) {
        for (Demuxed item = next(); item.packet; item = next()) {
            const Landmark& here = item.landmark;
            if (!item.is_video) continue;
            // A playlist's positions are of its pieces.
            const bool is_at_position = here.position == target.position || outline_->is("hls");
            if (is_at_position && here.size == target.size && place_of(here) == place_of(target)) {
                // After a seek, the extradata or the palette may be that of another place.
                remove_side_data(*item.packet, {AV_PKT_DATA_NEW_EXTRADATA, AV_PKT_DATA_PALETTE});
                found_ = std::move(item);
                break;
            }
            if ((by_bytes ? here.position : here.dts) > place_of(target)) break;
        }
    }
    is_searching_ = false;
    return found_.packet != nullptr;
}

void Demuxer::inspect(const AVPacket& packet, bool is_video) {
    bool is_marked = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0;
    if (is_video) {
        ++video_packets_;
        if (packet.pos >= 0) video_end_ = packet.pos + packet.size;
    }
    // Where two whole transport streams were joined, one of the last packets before the key frame has the mark too.
    if (is_video && (outline_->is("mpegts") || outline_->is("hls"))) {
        if (std::exchange(is_marked, false) && packets_to_key_frame_ == 0) packets_to_key_frame_ = 3;
        if ((packet.flags & AV_PKT_FLAG_KEY) != 0 && packets_to_key_frame_ < 3) packets_to_key_frame_ = 0;
        is_marked = packets_to_key_frame_ == 1;
        if (packets_to_key_frame_ > 0) --packets_to_key_frame_;
    }
    if (is_marked) report_packet(packet.pos >= 0 ? packet.pos : video_end_);
}

void Demuxer::report_packet(std::int64_t position) {
    if (is_searching_) return;
    damage_.add_one(&Losses::damaged_packets);
    report(Finder::container, fmt::format("it is cut off or damaged in a packet near byte {}", position));
}

void Demuxer::take_failure(int status) {
    try {
        input_.check_source(status);
    } catch (...) {
        failure_ = std::current_exception();
        has_ended_ = true;
        return;
    }
    if (status != AVERROR_EOF && video_packets_ == 0 && outline_->is("mov") && !input_.is_seekable()) {
        report(Finder::container,
               "an MP4 or MOV with its index at the end needs a source that can seek, such as a file");
    } else if (status != AVERROR_EOF) {
        report(Finder::container, fmt::format("it cannot be read after byte {}: {}", video_end_, error_text(status)));
    }
    const std::size_t patience = packets_past_end_ + (status != AVERROR_EOF ? most_read_failures : 0);
    if (++failures_in_a_row_ <= patience) return;
    has_ended_ = true;
    failures_in_a_row_ = 0;
    if (!is_searching_) inspect_ending();
}

void Demuxer::inspect_ending() {
    if (packets_to_key_frame_ > 0) report_packet(video_end_);
    if (std::string cause = damage_in_index(); !cause.empty()) report(Finder::container, std::move(cause));
    if (std::exchange(has_inspected_outline_, true)) return;
    if (std::string cause = damage_in_outline(); !cause.empty()) report(Finder::outline, std::move(cause));
}

std::string Demuxer::damage_in_index() const {
    if (!outline_->is("mov") && !outline_->is("avi")) return {};
    if (packets_past_end_ > 0) return fmt::format("it is cut off, without {} packets of its index", packets_past_end_);
    // AVI's index is read with the header, or else grows with the packets.
    AVStream& stream = video();
    const std::int64_t entries = avformat_index_get_entries_count(&stream);
    if (!has_moved_ && video_packets_ < entries) {
        return fmt::format("only {} of the {} frames in its index are there", video_packets_, entries);
    }
    return {};
}

/// An edit list shortens the index too, so the file is opened once more without it.
std::string Demuxer::damage_in_mp4_tables() const try {
    if (avformat_index_get_entries_count(&video()) >= video().nb_frames) return {};
    auto unedited = std::make_shared<Source>(*source_);
    unedited->options.container_options["ignore_editlist"] = "1";
    const Input input(unedited, [](const std::string&) {});
    if (std::ssize(streams_of(input.container())) <= video().index) return {};
    AVStream* const stream = streams_of(input.container())[video().index];
    const int entries = avformat_index_get_entries_count(stream);
    if (entries >= stream->nb_frames) return {};
    return fmt::format("its index is damaged, and has only {} of {} frames", entries, stream->nb_frames);
} catch (const Error&) {
    return {};
}

std::string Demuxer::damage_in_outline() const {
    if (source_->kind != Source::Kind::bytes) return {};
    // A pipe has been read to its end by now.
    const std::int64_t size = input_.size().value_or(input_.container().pb->pos);
    // DV's demuxer fills a short frame up with the one before.
    if (outline_->is("dv") && video_end_ > size) return cut_off_at(size, video_end_);
    if (outline_->is("yuv4mpegpipe") && video_packets_ > 0 && video_end_ < size) {
        return fmt::format("it is cut off or damaged in the frame at byte {}", video_end_);
    }
    std::int64_t unit = 0;
    if (outline_->is("mpegts") && av_opt_get_int(input_.container().priv_data, "ts_packetsize", 0, &unit) >= 0 &&
        unit > 0 && size % unit != 0) {
        return cut_off_at(size, size + unit - size % unit);
    }
    if (!input_.is_seekable()) return {};
    Watchdog watchdog(std::nullopt, source_->options.stop);
    const ByteReader file(source_->bytes, watchdog);
    std::string cause = structural_damage(file.io(), outline_->info.container, video_end_);
    return cause.empty() && outline_->is("mov") ? damage_in_mp4_tables() : cause;
}

void Demuxer::report(DamageLog::Finder finder, std::string cause) {
    if (!is_searching_) damage_.report(finder, std::move(cause));
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/read/timeline.hpp"

#include <cmath>

namespace rondo::ffmpeg {

namespace {

// In seconds.
constexpr double longest_real_gap = 10;  ///< Of a clock that may jump.
constexpr double rounding = 0.01;
/// What an encoder's priming and padding add to a piece of sound. That much may overlap the next piece.
constexpr double longest_padding = 0.15;
/// How far apart the streams of one moment may lie in a file.
constexpr double interleaving = 1;

constexpr std::size_t most_packets_ahead = 4096;
constexpr std::size_t most_bytes_ahead = std::size_t{64} << 20;

void shift_times(AVPacket& packet, double seconds) {
    const std::int64_t ticks = in_units(seconds, packet.time_base);
    for (std::int64_t* time : {&packet.pts, &packet.dts}) {
        if (*time != AV_NOPTS_VALUE) *time = std::clamp(av_sat_add64(*time, ticks), -latest_time, latest_time);
    }
}

bool is_sound(const Demuxed& item) {
    return (*item.stream)->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

}  // namespace

void Timeline::Clock::advance(const Demuxed& item, const Times& times, bool is_new_piece) {
    if (!is_running || is_new_piece) {
        end = -HUGE_VAL;
        delay = times.shown - times.decoded;
        lacks_times = false;
    }
    lacks_times |= item.packet->pts == AV_NOPTS_VALUE;
    end = std::max(end, (lacks_times ? times.decoded + delay : times.shown) + times.duration);
    is_running = true;
    connection = item.connection;
    last = times.decoded;
    last_shown = times.shown;
}

Timeline::Timeline(const Outline& outline, std::function<Demuxed()> read)
    : kind_(outline.clock),
      frame_seconds_(av_q2d(frame_period_for(outline.info.frame_rate))),
      read_(std::move(read)),
      video_{.offset = -outline.info.start_seconds} {}

Demuxed Timeline::next() {
    if (peek(0) == nullptr) return {};
    Demuxed& head = ahead_.front();
    if (head.is_video) {
        place_video(head);
    } else {
        place_follower(head);
    }
    Demuxed item = std::move(head);
    ahead_.pop_front();
    bytes_ahead_ -= memory_of(*item.packet);
    return item;
}

/// Null past the end, or past the caps. What it has given stays where it is.
const Demuxed* Timeline::peek(std::size_t index) {
    while (ahead_.size() <= index && !has_ended_ && ahead_.size() < most_packets_ahead &&
           (ahead_.empty() || bytes_ahead_ < most_bytes_ahead)) {
        Demuxed item = read_();
        has_ended_ = !item.packet;
        if (has_ended_) break;
        bytes_ahead_ += memory_of(*item.packet);
        ahead_.push_back(std::move(item));
    }
    return index < ahead_.size() ? &ahead_[index] : nullptr;
}

std::optional<Timeline::Times> Timeline::times_of(const Demuxed& item) const {
    const AVPacket& packet = *item.packet;
    if (packet.pts == AV_NOPTS_VALUE && packet.dts == AV_NOPTS_VALUE) return std::nullopt;
    const double shown = in_seconds(packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts, packet.time_base);
    const double decoded =
        item.is_video && packet.dts != AV_NOPTS_VALUE ? in_seconds(packet.dts, packet.time_base) : shown;
    const double duration = packet.duration > 0 ? in_seconds(packet.duration, packet.time_base) : 0;
    if (item.is_video) return Times{decoded, shown, duration > 0 ? duration : frame_seconds_};
    return Times{decoded, shown, is_sound(item) ? duration : 0};
}

void Timeline::place_video(Demuxed& item) {
    mend_video_times(*item.packet);
    if (const std::optional<Times> times = times_of(item)) {
        item.follows_jump = video_jumps(video_, item, *times);
        if (item.follows_jump) video_.offset = *offset_of_coming_piece();
        if (item.follows_jump) coming_offset_.reset();
        video_.advance(item, *times, item.follows_jump);
    }
    shift_times(*item.packet, video_.offset);
}

/// A packet's two times are far apart only if one is damaged. That is the one further from the clock.
void Timeline::mend_video_times(AVPacket& packet) const {
    if (kind_ != ClockKind::may_jump || packet.pts == AV_NOPTS_VALUE || packet.dts == AV_NOPTS_VALUE) return;
    constexpr double most_frames_reordered = 32;
    const double shown = in_seconds(packet.pts, packet.time_base);
    const double decoded = in_seconds(packet.dts, packet.time_base);
    if (!video_.is_running || std::abs(shown - decoded) < longest_real_gap + most_frames_reordered * frame_seconds_)
        return;
    (std::abs(shown - video_.last) > std::abs(decoded - video_.last) ? packet.pts : packet.dts) = AV_NOPTS_VALUE;
}

bool Timeline::video_jumps(const Clock& clock, const Demuxed& item, const Times& times) const {
    if (!clock.is_running || (kind_ == ClockKind::steady && item.connection == clock.connection)) return false;
    if (item.connection != clock.connection) return true;
    // A key frame is shown after all that is decoded before it. Other frames may lack a time of decoding.
    const bool is_key = (item.packet->flags & AV_PKT_FLAG_KEY) != 0;
    if (kind_ == ClockKind::restarts) return is_key && times.shown < clock.last_shown - rounding;
    if (times.decoded < clock.last - (is_key ? 0 : longest_padding) - rounding && times.shown < clock.last_shown)
        return true;
    // Pictures may pause while the sound goes on.
    double reached = clock.end;
    for (const auto& [index, sound] : sound_) {
        if (sound.offset == clock.offset) reached = std::max(reached, sound.end);
    }
    return times.decoded > reached + longest_real_gap;
}

/// If the video jumps within the packets of the next moment.
std::optional<double> Timeline::offset_of_coming_piece() {
    Clock old = video_;
    for (std::size_t i = 0; !coming_offset_ && old.last < video_.last + interleaving && peek(i) != nullptr; ++i) {
        const std::optional<Times> times = times_of(ahead_[i]);
        if (!ahead_[i].is_video || !times) continue;
        if (!video_jumps(old, ahead_[i], *times)) {
            old.advance(ahead_[i], *times, false);
            continue;
        }
        std::size_t limit = 0;
        double offset = old.end + old.offset - first_picture_of_piece(i, limit);
        for (const auto& [stream, clock] : sound_) offset = offset_beside_sound(stream, offset, i, limit);
        coming_offset_ = offset;
    }
    return coming_offset_;
}

/// For the piece that begins at `start`. `limit` gets the end of what it has looked at.
double Timeline::first_picture_of_piece(std::size_t start, std::size_t& limit) {
    const Times first = *times_of(ahead_[start]);
    double earliest = first.shown;
    Clock clock;
    for (limit = start; peek(limit) != nullptr; ++limit) {
        const std::optional<Times> times = times_of(ahead_[limit]);
        if (!ahead_[limit].is_video || !times) continue;
        if (video_jumps(clock, ahead_[limit], *times) || times->decoded > first.decoded + interleaving) break;
        earliest = std::min(earliest, times->shown);
        clock.advance(ahead_[limit], *times, false);
    }
    return earliest;
}

/// The offset of a piece that would have `offset` by its pictures alone.
double Timeline::offset_beside_sound(int stream, double offset, std::size_t start, std::size_t limit) {
    Clock own = sound_.at(stream);
    const double first_picture = times_of(ahead_[start])->shown;
    bool goes_on = false;
    for (std::size_t i = 0; i < limit; ++i) {
        const Demuxed& item = ahead_[i];
        const std::optional<Times> times = times_of(item);
        if (item.is_video || item.packet->stream_index != stream || !times) continue;
        if (item.connection == own.connection && times->shown >= own.last &&
            times->shown < own.end + longest_real_gap) {
            own.advance(item, *times, false);
            goes_on = i > start;
            continue;
        }
        const double overlap = own.end + own.offset - (times->shown + offset);
        const bool is_of_piece = std::abs(times->shown - first_picture) < longest_real_gap;
        return is_of_piece && overlap > longest_padding ? offset + overlap : offset;
    }
    // Only the video's clock went astray, and has come back.
    const bool is_back = goes_on && own.offset != video_.offset && std::abs(own.offset - offset) < interleaving;
    return is_back ? own.offset : offset;
}

void Timeline::place_follower(Demuxed& item) {
    AVPacket& packet = *item.packet;
    Clock& own = (is_sound(item) ? sound_ : others_)
                     .try_emplace(packet.stream_index, Clock{.offset = video_.offset})
                     .first->second;
    if (packet.pts == AV_NOPTS_VALUE) packet.pts = packet.dts;
    if (packet.pts == AV_NOPTS_VALUE) {
        const double unplaced = video_.is_running ? video_.last : -video_.offset;
        packet.pts = in_units(own.is_running ? own.end : unplaced, packet.time_base);
    }
    packet.dts = packet.pts;
    const Times times = *times_of(item);
    const bool goes_on =
        own.is_running && own.connection == item.connection && std::abs(times.shown - own.end) < rounding;
    if (!goes_on && (kind_ != ClockKind::steady || item.connection != 0))
        own.offset = offset_for(own, item, times.shown);
    own.advance(item, times, /*is_new_piece=*/true);
    shift_times(packet, own.offset);
}

/// For a packet that does not follow on from the last of its stream.
double Timeline::offset_for(const Clock& own, const Demuxed& item, double time) {
    const double position = video_.is_running ? video_.last + video_.offset : 0;
    const double own_end = own.is_running ? own.end + own.offset : position;
    const auto fits = [&](double offset) {
        const double placed = time + offset;
        if (own.is_running && placed < own.last + own.offset - longest_padding) return false;
        return kind_ != ClockKind::may_jump || std::abs(placed - position) < longest_real_gap ||
               std::abs(placed - own_end) < longest_real_gap;
    };
    const bool has_videos_clock = item.connection == video_.connection;
    const bool steps_back_first = own.is_running && own.offset == video_.offset && time < own.last - rounding;
    if (has_videos_clock && !steps_back_first && fits(video_.offset)) {
        const bool runs_ahead = is_sound(item) && time + video_.offset > std::max(position, own_end) + interleaving;
        return runs_ahead && comes_back(item.packet->stream_index, time) ? own_end - time : video_.offset;
    }
    if (const std::optional<double> coming = offset_of_coming_piece(); coming && fits(*coming)) return *coming;
    if (has_videos_clock && fits(video_.offset)) return video_.offset;
    if (own.is_running && own.connection == item.connection && fits(own.offset)) return own.offset;
    // Only this stream's clock has jumped.
    return (kind_ == ClockKind::may_jump ? own_end : std::max(own_end, position)) - time;
}

/// Whether the stream's next packets are earlier than `time` again, which then is damaged.
bool Timeline::comes_back(int stream, double time) {
    constexpr int packets_with_one_timestamp = 32;
    int seen = 0;
    for (std::size_t i = 1; seen < packets_with_one_timestamp && peek(i) != nullptr; ++i) {
        const std::optional<Times> times = times_of(ahead_[i]);
        if (!times) continue;
        // After a jump of the video, earlier times are another piece's.
        if (ahead_[i].is_video && times->decoded < video_.last - interleaving) return false;
        if (ahead_[i].is_video || ahead_[i].packet->stream_index != stream) continue;
        if (times->shown < time) return true;
        ++seen;
    }
    return false;
}

}  // namespace rondo::ffmpeg

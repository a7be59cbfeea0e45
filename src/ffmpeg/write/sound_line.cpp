#include "ffmpeg/write/sound_line.hpp"

#include "ffmpeg/write/sound_encoder.hpp"

namespace rondo::ffmpeg {

namespace {

// In seconds.
constexpr double rounding_of_times = 0.002;
constexpr double longest_priming = 0.1;
constexpr double held_back = 0.2;

constexpr std::size_t adts_header_bytes = 7;

bool has_adts_header(const AVPacket& packet) {
    return packet.size > int{adts_header_bytes} && packet.data[0] == 0xFF && (packet.data[1] & 0xF6) == 0xF0;
}

}  // namespace

SoundLine::SoundLine(int track, SharedStream stream, const TrackContext& context)
    : track_(track), stream_(std::move(stream)), context_(context) {
    // Its sound has no times, so a late start is a gap like any other.
    if (context.muxer.container().has_fixed_rate()) next_given_ = 0;
}

/// Sound before zero primes its decoder, or was edited out. Few containers can say so.
bool SoundLine::can_start_at(double start) const {
    const Container& container = context_.muxer.container();
    return start > -1e-6 || container.is_mp4() || (container.is_matroska() && start >= -longest_priming);
}

void SoundLine::add(OwnedPacket packet, double start) {
    const double duration = in_seconds(packet->duration, packet->time_base);
    if (!can_start_at(start)) {
        if (start < -longest_priming) context_.notes.add("sound from before the first frame was left out");
        return;
    }
    packet = framed(std::move(packet));
    if (!packet) return;
    const double step = next_given_ ? start - *next_given_ : 0;
    next_given_ = start + duration;
    if (std::abs(step) > rounding_of_times) {
        if (!silence_) silence_ = silent_packet(*(*stream_)->codecpar);
        // Without silence to even it out, the packets keep their times.
        debt_ = *silence_ || step < -least_sound_break ? debt_ + step : 0;
    }
    if (debt_ > least_sound_break) fill_gap(start);
    if (debt_ < -least_sound_break && !make_room(start, duration)) return;
    seconds_dropped_ = 0;
    hold(std::move(packet), start - debt_, duration);
}

void SoundLine::fill_gap(double start) {
    const OwnedPacket silence = *silence_ && debt_ <= longest_silence ? framed(clone_of(**silence_)) : nullptr;
    if (!silence) {
        debt_ = 0;
        return;
    }
    const double duration = in_seconds(silence->duration, silence->time_base);
    while (duration > 0 && debt_ > duration / 2) {
        hold(clone_of(*silence), start - debt_, duration);
        debt_ -= duration;
    }
}

/// False if the packet itself has to go.
bool SoundLine::make_room(double start, double duration) {
    while (!held_.empty() && debt_ < -held_.back().duration / 2) {
        debt_ += held_.back().duration;
        held_.pop_back();
    }
    if (!held_.empty() || debt_ >= -std::max(duration / 2, least_sound_break)) return true;
    debt_ = duration > 0 ? debt_ + duration : std::min(start - last_written_, 0.0);
    seconds_dropped_ += duration;
    if (seconds_dropped_ > held_back) context_.notes.add("sound whose times overlap earlier sound was left out");
    return false;
}

void SoundLine::hold(OwnedPacket packet, double start, double duration) {
    constexpr std::size_t most_held = 256;
    held_.push_back({std::move(packet), start, duration});
    while (start - held_.front().start > held_back || held_.size() > most_held) write_oldest();
}

void SoundLine::write_oldest() {
    const Placed oldest = std::move(held_.front());
    held_.pop_front();
    AVPacket& packet = *oldest.packet;
    // The times must rise, in the container's unit too.
    const AVRational sample{1, std::max((*stream_)->codecpar->sample_rate, 1)};
    const double least_step = std::min(0.001, std::max(oldest.duration / 2, av_q2d(sample)));
    last_written_ = std::max(oldest.start, last_written_ + least_step);
    packet.time_base = sample;
    packet.pts = packet.dts = in_units(last_written_, sample);
    packet.duration = std::min<std::int64_t>(in_units(oldest.duration, sample), INT_MAX);
    if (context_.muxer.write(track_, packet)) return;
    context_.damage.add_one(&Losses::damaged_packets);
    context_.damage.report(DamageLog::Finder::decoder, fmt::format("its sound is damaged near {:.1f} s", oldest.start));
}

void SoundLine::end() {
    while (!held_.empty()) write_oldest();
}

/// AAC without a header for the stream has one in each packet. An encoder's packet gets that of the track's first, and
/// is null before there is one.
OwnedPacket SoundLine::framed(OwnedPacket packet) {
    const AVCodecParameters& codec = *(*stream_)->codecpar;
    if (codec.codec_id != AV_CODEC_ID_AAC || codec.extradata_size > 0) return packet;
    if (has_adts_header(*packet)) {
        if (adts_header_.empty()) adts_header_.assign(packet->data, packet->data + adts_header_bytes);
        return packet;
    }
    if (adts_header_.empty()) return nullptr;
    const int size = packet->size + int{adts_header_bytes};
    OwnedPacket result = new_packet();
    check_status(av_new_packet(result.get(), size), "ffmpeg::Writer: copying sound");
    check_status(av_packet_copy_props(result.get(), packet.get()), "ffmpeg::Writer: copying sound");
    std::copy_n(packet->data, packet->size, std::ranges::copy(adts_header_, result->data).out);
    // No checksum, the length in 13 bits, a variable rate, and one block.
    std::uint8_t* const header = result->data;
    header[1] |= 1;
    header[3] = static_cast<std::uint8_t>((header[3] & 0xFC) | size >> 11);
    header[4] = static_cast<std::uint8_t>(size >> 3);
    header[5] = static_cast<std::uint8_t>(size << 5 | 0x1F);
    header[6] = 0xFC;
    return result;
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/read/packet_feed.hpp"

#include <atomic>
#include <condition_variable>

#include "ffmpeg/read/decoder_choice.hpp"

namespace rondo::ffmpeg {

namespace {

constexpr std::size_t most_packets_before_key_frame = 600;
constexpr std::size_t most_waiting_video_bytes = std::size_t{256} << 20;
/// Sound lies no further behind its picture in a file.
constexpr double longest_sound_lag = 5;
constexpr std::chrono::milliseconds pause_between_connections{250};

std::uint64_t new_feed_id() {
    static std::atomic<std::uint64_t> last = 0;
    return ++last;
}

}  // namespace

PacketFeed::PacketFeed(SharedSource source)
    : source_(std::move(source)),
      id_(new_feed_id()),
      demuxer_(std::make_unique<Demuxer>(source_, damage_)),
      outline_(demuxer_->outline()) {
    start(/*reopens=*/false);
    if (outline_->info.is_live) packets_to_skip_ = most_packets_before_key_frame;
}

void PacketFeed::start(bool reopens) {
    if (reopens) demuxer_ = std::make_unique<Demuxer>(source_, damage_);
    timeline_.emplace(*outline_, [this] { return read_or_reconnect(); });
    setup_ = {};
    serial_ = serial_read_ = 0;
    has_ended_ = false;
    waiting_.clear();
    waiting_bytes_ = 0;
    sound_reached_.clear();
    video_reached_ = -HUGE_VAL;
}

VideoPacket PacketFeed::next() {
    while (true) {
        const std::lock_guard lock(mutex_);
        if (waiting_.empty() && !read_one()) return {};
        if (waiting_.empty()) continue;
        VideoPacket packet = std::move(waiting_.front());
        waiting_.pop_front();
        waiting_bytes_ -= memory_of(*packet.packet);
        serial_ = packet.serial;
        return packet;
    }
}

void PacketFeed::check_source() {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
}

/// False at the end.
bool PacketFeed::read_one() {
    if (!std::exchange(has_started_, true)) demuxer_->set_wants_others(!mailboxes_.empty());
    Demuxed item = has_ended_ ? Demuxed{} : timeline_->next();
    has_ended_ = !item.packet;
    if (has_ended_) return false;
    if (!item.is_video) {
        deliver(item);
        return true;
    }
    const AVPacket& packet = *item.packet;
    const SharedSetup& setup = setup_.follow(item, ++serial_read_);
    const std::int64_t time = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    if (time != AV_NOPTS_VALUE && (packet.flags & AV_PKT_FLAG_DISCARD) == 0)
        video_reached_ = std::max(video_reached_, in_seconds(time, packet.time_base));
    waiting_bytes_ += memory_of(packet);
    waiting_.push_back({std::move(item.packet), serial_read_, setup, item.landmark, item.follows_jump});
    return true;
}

void PacketFeed::deliver(const Demuxed& item) {
    const AVPacket& packet = *item.packet;
    const double end = in_seconds(av_sat_add64(packet.pts, packet.duration), packet.time_base);
    const AVMediaType type = (*item.stream)->codecpar->codec_type;
    if (type == AVMEDIA_TYPE_AUDIO) sound_reached_[packet.stream_index] = end;
    if (end < earliest_wanted_) return;
    for (const std::weak_ptr<Mailbox>& subscriber : mailboxes_) {
        if (const auto mailbox = subscriber.lock()) mailbox->post(packet.stream_index, item.stream, packet, pass_);
    }
}

Demuxed PacketFeed::read_or_reconnect() {
    while (true) {
        Demuxed item = demuxer_->next();
        if (!item.packet) {
            failure_ = demuxer_->failure();
            if (reconnect()) continue;
            if (failure_ && !source_->options.stop.stop_requested()) has_failed_ = true;
            return item;
        }
        item.connection = connection_;
        if (item.is_video && packets_to_skip_ > 0) {
            const bool needs_others =
                (item.packet->flags & AV_PKT_FLAG_KEY) == 0 && is_common_predictive((*item.stream)->codecpar->codec_id);
            packets_to_skip_ = needs_others ? packets_to_skip_ - 1 : 0;
            if (packets_to_skip_ > 0) continue;
        }
        return item;
    }
}

bool PacketFeed::reconnect() {
    const ReaderOptions& options = source_->options;
    if (!outline_->info.is_live || options.reconnect.count() <= 0) return false;
    const auto start = std::chrono::steady_clock::now();
    std::mutex unshared;
    std::unique_lock pausing(unshared);
    do {
        std::condition_variable_any().wait_for(pausing, options.stop, pause_between_connections, [] { return false; });
        try {
            // The old one may hold the port or the device.
            demuxer_.reset();
            demuxer_ = std::make_unique<Demuxer>(source_, damage_);
            ++connection_;
            packets_to_skip_ = most_packets_before_key_frame;
            failure_ = nullptr;
            damage_.add_one(&Losses::reconnections);
            return true;
        } catch (const Error&) {
            failure_ = std::current_exception();
        }
    } while (!options.stop.stop_requested() && std::chrono::steady_clock::now() - start < options.reconnect);
    return false;
}

void PacketFeed::return_to(const Anchor* anchor, const Anchor* earlier, double seconds) {
    std::optional<double> unfinished;
    {
        const std::lock_guard lock(frames_mutex_);
        if (last_frame_) unfinished = last_frame_end_;
        first_frame_.reset();
        last_frame_.reset();
        has_given_all_ = false;
    }
    const std::lock_guard lock(mutex_);
    if (unfinished && !mailboxes_.empty()) read_past(*unfinished);
    ++pass_;
    earliest_wanted_ = seconds;
    failure_ = nullptr;
    has_started_ = false;
    demuxer_->set_wants_others(!mailboxes_.empty());
    const bool has_found =
        anchor != nullptr && (demuxer_->go_to(anchor->landmark, anchor->landmark) ||
                              (earlier != nullptr && demuxer_->go_to(anchor->landmark, earlier->landmark)));
    start(/*reopens=*/!has_found);
    if (!has_found) return;
    serial_ = serial_read_ = anchor->serial - 1;
    setup_.set(anchor->setup);
}

void PacketFeed::note_frame(std::size_t number, double seconds, double duration) {
    const std::lock_guard lock(frames_mutex_);
    if (!first_frame_) first_frame_ = {number, seconds};
    last_frame_ = seconds;
    last_frame_end_ = seconds + duration;
}

void PacketFeed::note_end() {
    const std::lock_guard lock(frames_mutex_);
    has_given_all_ = true;
}

bool PacketFeed::subscribe(const std::shared_ptr<Mailbox>& mailbox) {
    const std::lock_guard lock(mutex_);
    std::erase_if(mailboxes_, [](const auto& subscriber) { return subscriber.expired(); });
    mailboxes_.push_back(mailbox);
    return has_started_;
}

bool PacketFeed::has_subscribers() {
    const std::lock_guard lock(mutex_);
    std::erase_if(mailboxes_, [](const auto& subscriber) { return subscriber.expired(); });
    return !mailboxes_.empty();
}

std::optional<PacketFeed::FirstFrame> PacketFeed::first_frame() {
    const std::lock_guard lock(frames_mutex_);
    return first_frame_;
}

void PacketFeed::read_past(double seconds) {
    const auto is_enough = [&] {
        const auto has_passed = [&](const auto& stream) { return stream.second >= seconds; };
        const auto sound_streams = std::ranges::count(outline_->info.streams, "audio", &StreamInfo::kind);
        const bool has_sound =
            std::ssize(sound_reached_) >= sound_streams && std::ranges::all_of(sound_reached_, has_passed);
        return video_reached_ >= seconds + (has_sound ? 0 : longest_sound_lag);
    };
    while (!is_enough() && waiting_bytes_ < most_waiting_video_bytes && read_one()) {
    }
}

bool PacketFeed::deliver_up_to(double seconds, double last_frame) {
    {
        const std::lock_guard lock(frames_mutex_);
        if (has_given_all_) return last_frame_ > last_frame;
    }
    const std::lock_guard lock(mutex_);
    read_past(seconds);
    return video_reached_ > last_frame || !has_ended_;
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/read/frame_index.hpp"

#include "ffmpeg/read/decoder_choice.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

/// No frame is shown later than this many packets after its own.
constexpr std::size_t reordering_depth = 64;

bool is_intra_only(AVCodecID id) {
    const AVCodecDescriptor* kind = avcodec_descriptor_get(id);
    return kind != nullptr && (kind->props & AV_CODEC_PROP_INTRA_ONLY) != 0;
}

/// Whether the packet may be a field, or a frame that is not shown or not coded.
bool may_be_no_frame(const AVPacket& packet, const AVStream& stream) {
    constexpr int largest_uncoded_mpeg4 = 19;
    constexpr std::uint8_t vp8_is_shown = 0x10;
    const AVCodecParameters& codec = *stream.codecpar;
    if (codec.codec_id == AV_CODEC_ID_MPEG4) return packet.size <= largest_uncoded_mpeg4;
    if (codec.codec_id == AV_CODEC_ID_VP8) return (packet.data[0] & vp8_is_shown) == 0;
    if (codec.codec_id != AV_CODEC_ID_H264 || is_one_of(codec.field_order, {AV_FIELD_PROGRESSIVE, AV_FIELD_UNKNOWN}))
        return false;
    const AVRational rate = is_positive(stream.avg_frame_rate) ? stream.avg_frame_rate : stream.r_frame_rate;
    // Where the fields are packets, FFmpeg may take their rate for the frames'.
    constexpr double fastest_interlaced_rate = 31;
    return av_q2d(rate) > fastest_interlaced_rate ||
           in_seconds(packet.duration, packet.time_base) < 0.75 * av_q2d(frame_period_for(rate));
}

}  // namespace

FrameIndex::FrameIndex(SharedSource source, const Device& device, std::int64_t first_serial)
    : source_(std::move(source)),
      device_(device),
      first_serial_(first_serial),
      feed_(std::make_unique<PacketFeed>(source_)),
      time_base_(feed_->outline().video()->time_base) {
    const AVCodecID codec = feed_->outline().video()->codecpar->codec_id;
    const bool has_plain_packets = is_common_predictive(codec) || is_intra_only(codec) || codec == AV_CODEC_ID_FFV1;
    if (!has_plain_packets || !source_->options.decoder_options.empty()) distrust_packets();
}

void FrameIndex::adopt(const FrameIndex& complete) {
    if (complete.is_decoded()) distrust_packets();
    if (is_decoded() != complete.is_decoded()) return;
    frames_ = complete.frames_;
    keys_ = complete.keys_;
    numbers_ = complete.numbers_;
    is_reordered_ = complete.is_reordered_;
    has_clock_jumps_ = complete.has_clock_jumps_;
    has_ended_ = true;
}

bool FrameIndex::distrust_packets() {
    if (decoder_) return false;
    if (feed_->serial() > 0) feed_ = std::make_unique<PacketFeed>(source_);
    frames_.clear();
    keys_.clear();
    numbers_.clear();
    unsettled_ = {};
    has_ended_ = false;
    ReaderOptions options = source_->options;
    options.on_device = options.prefers_device = false;
    decoder_.emplace(*feed_, device_, options, std::nullopt);
    decoder_->tell_packets([this](const VideoPacket& packet) { note_packet(packet); });
    return true;
}

std::optional<FrameIndex::Frame> FrameIndex::frame(std::size_t number) {
    while (frames_.size() <= number && read_on()) {
    }
    return number < frames_.size() ? std::optional(frames_[number]) : std::nullopt;
}

std::size_t FrameIndex::count() {
    frame(SIZE_MAX);
    return frames_.size();
}

std::size_t FrameIndex::number_at(double seconds) {
    const auto has_begun = [&](const Frame& frame) { return in_seconds(frame.order, time_base_) <= seconds; };
    while ((frames_.empty() || has_begun(frames_.back())) && read_on()) {
    }
    const std::size_t begun = std::ranges::partition_point(frames_, has_begun) - frames_.begin();
    if (begun == 0) return 0;
    const Frame& last = frames_[begun - 1];
    return begun == frames_.size() && in_seconds(last.order + last.duration, time_base_) <= seconds ? begun : begun - 1;
}

std::vector<std::size_t> FrameIndex::key_numbers() {
    if (count() == 0) return {};
    std::vector<std::size_t> numbers{0};
    for (const Key& key : keys_) {
        const std::size_t number = first_number_from(key.order);
        if (number > numbers.back() && number < frames_.size()) numbers.push_back(number);
    }
    return numbers;
}

std::size_t FrameIndex::first_number_from(std::int64_t order) const {
    return std::ranges::lower_bound(frames_, order, {}, &Frame::order) - frames_.begin();
}

std::optional<std::size_t> FrameIndex::number_of(std::int64_t serial) {
    const auto place = static_cast<std::size_t>(std::max<std::int64_t>(serial, 0));
    const auto is_known = [&] { return place < numbers_.size() && numbers_[place] != 0; };
    while (!is_known() && numbers_.size() <= place + 4 * reordering_depth && read_on()) {
    }
    return is_known() ? std::optional<std::size_t>(numbers_[place] - 1) : std::nullopt;
}

std::optional<FrameIndex::Key> FrameIndex::key_for(const Frame& frame) const {
    return key_before(frame.serial + 1, frame.order);
}

std::optional<FrameIndex::Key> FrameIndex::key_before(std::int64_t serial, std::int64_t order) const {
    auto key = std::ranges::lower_bound(keys_, serial, {}, [](const Key& other) { return other.anchor.serial; });
    while (key != keys_.begin()) {
        if ((--key)->order <= order) return *key;
    }
    return std::nullopt;
}

void FrameIndex::reject_key(std::int64_t serial) {
    const auto key = std::ranges::lower_bound(keys_, serial, {}, [](const Key& other) { return other.anchor.serial; });
    if (key != keys_.end() && key->anchor.serial == serial) key->order = INT64_MAX;
}

/// False at the end.
bool FrameIndex::read_on() {
    if (!has_ended_) has_ended_ = !(decoder_ ? decode_frame() : read_packet());
    if (has_ended_) feed_->check_source();
    return !has_ended_;
}

bool FrameIndex::read_packet() {
    const VideoPacket next = feed_->next();
    if (feed_->damage().has_damage()) return distrust_packets();
    if (!next.packet) return !unsettled_.empty() && settle_earliest();
    if (!is_one_frame(next)) return distrust_packets();
    note_packet(next);
    const AVPacket& packet = *next.packet;
    if ((packet.flags & AV_PKT_FLAG_KEY) != 0) keys_.back().order = packet.pts;
    is_reordered_ |= packet.pts < std::exchange(last_time_, packet.pts) && (packet.flags & AV_PKT_FLAG_DISCARD) == 0;
    if (next.serial == first_serial_) first_time_ = packet.pts;
    // What is shown before the first frame lacks its references.
    if (!first_time_ || packet.pts < *first_time_ || (packet.flags & AV_PKT_FLAG_DISCARD) != 0) return true;
    unsettled_.push({packet.pts, duration_for(packet.duration, **next.setup->stream), next.serial});
    return unsettled_.size() <= reordering_depth || settle_earliest();
}

bool FrameIndex::is_one_frame(const VideoPacket& next) {
    const AVPacket& packet = *next.packet;
    const bool is_key = (packet.flags & AV_PKT_FLAG_KEY) != 0;
    const bool is_hidden = (packet.flags & AV_PKT_FLAG_DISCARD) != 0;
    if (packet.pts == AV_NOPTS_VALUE || may_be_no_frame(packet, **next.setup->stream)) return false;
    // The start of a video, or of one joined to it, must need nothing before it.
    if ((next.serial == 1 || next.follows_jump) && !is_key) return false;
    if (next.serial < first_serial_ && is_key && !is_hidden) return false;
    // With an edit list, the first frame need not be the first that is decoded.
    if (next.serial < first_serial_ && !is_hidden) first_time_ = INT64_MIN;
    if (next.follows_jump) piece_start_ = packet.pts;
    return packet.pts >= piece_start_;
}

bool FrameIndex::settle_earliest() {
    const Frame earliest = unsettled_.top();
    unsettled_.pop();
    const bool is_in_order =
        frames_.empty() ? earliest.serial == first_serial_ : earliest.timestamp > frames_.back().timestamp;
    if (!is_in_order) return distrust_packets();
    add(earliest);
    return true;
}

bool FrameIndex::decode_frame() {
    const OwnedFrame frame = decoder_->next();
    if (!frame) return false;
    const std::int64_t previous_end = frames_.empty() ? 0 : frames_.back().timestamp + frames_.back().duration;
    add({timestamp_of(*frame, previous_end), duration_for(duration_of(*frame), decoder_->stream()), serial_of(*frame)});
    const Frame& added = frames_.back();
    const auto key =
        std::ranges::lower_bound(keys_, added.serial, {}, [](const Key& other) { return other.anchor.serial; });
    if (key != keys_.end() && key->anchor.serial == added.serial && is_intra(*frame)) {
        key->order = std::min(key->order, added.order);
    }
    return true;
}

void FrameIndex::note_packet(const VideoPacket& packet) {
    if (numbers_.size() > most_packets || frames_.size() > most_packets) {
        refuse<Unsupported>("ffmpeg::Reader: {} has over {} frames, the limit for seeking and counting", source_->name,
                            most_packets);
    }
    numbers_.resize(static_cast<std::size_t>(packet.serial) + 1);
    has_clock_jumps_ |= packet.follows_jump;
    if ((packet.packet->flags & AV_PKT_FLAG_KEY) != 0)
        keys_.push_back({{packet.serial, packet.landmark, packet.setup}});
}

void FrameIndex::add(Frame frame) {
    frame.order = frames_.empty() ? frame.timestamp : std::max(frame.timestamp, frames_.back().order + 1);
    frames_.push_back(frame);
    if (frame.serial > 0 && frame.serial < std::ssize(numbers_) && numbers_[frame.serial] == 0) {
        numbers_[frame.serial] = static_cast<std::uint32_t>(frames_.size());
    }
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/read/frame_cursor.hpp"

#include "ffmpeg/formats.hpp"
#include "ffmpeg/read_tags.hpp"
#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

/// A time that was printed with six decimals still names its frame.
constexpr double time_tolerance = 1e-6;
/// Sound and subtitles are looked for this long before a frame, and wanted from `sound_lead` before it.
constexpr double search_lead = 10;
constexpr double sound_lead = 1;
/// Fewer packets than this are read past, which is no slower than a seek.
constexpr std::int64_t packets_worth_a_seek = 16;

std::size_t number_of(const SourceFrame& frame) {
    return frame.properties.origin.number;
}

double time_to_find(const char* action, double seconds) {
    if (std::isnan(seconds)) refuse("{}: the time is not a number", action);
    return seconds + time_tolerance;
}

}  // namespace

FrameCursor::FrameCursor(std::shared_ptr<PacketFeed> feed, const Device& device, std::optional<DecoderPool> pool)
    : feed_(std::move(feed)), device_(device), decoder_(*feed_, device, feed_->source()->options, std::move(pool)) {
    decoder_.may_skip([this](std::int64_t serial) {
        return skips_frames_ && index_->knows_reordering() && index_->number_of(serial).value_or(position_) < position_;
    });
}

SourceFrame FrameCursor::read() {
    while (true) {
        if (std::exchange(needs_move_, false)) prepare_move();
        while (!frames_.empty() && number_of(frames_.front()) < position_) frames_.pop_front();
        if (!frames_.empty()) break;
        if (decode_one() || needs_move_) continue;
        feed_->note_end();
        return {};
    }
    SourceFrame& kept = frames_.front();
    SourceFrame result{has_sought_ ? clone_of(*kept.frame) : std::move(kept.frame), kept.properties, kept.stream};
    if (!has_sought_) frames_.pop_front();
    const Properties& properties = result.properties;
    result.properties.origin.pass = feed_->pass();
    feed_->note_frame(position_, properties.seconds(), in_seconds(properties.duration, properties.time_base));
    ++position_;
    has_read_since_seek_ = has_read_in_pass_ = true;
    return result;
}

/// False at the end, or if the decoder has to start again.
bool FrameCursor::decode_one() {
    while (true) {
        OwnedFrame frame = decoder_.next();
        if (!frame) {
            if (!follows_index_ || !index_->frame(std::max(next_decoded_, position_))) return false;
            feed_->check_source();
        } else if (!follows_index_) {
            frames_.push_back(described(std::move(frame), next_decoded_));
            return true;
        } else if (const std::optional<std::size_t> number = checked_number(*frame)) {
            if (*number < next_decoded_) continue;
            frames_.push_back(described(std::move(frame), *number));
            return true;
        }
        // The key frame was none, or else the index is wrong. From the start, no index is needed.
        if (untried_key_ || !index_->distrust_packets()) index_->reject_key(starting_key_);
        needs_move_ = needs_new_pass_ = true;
        return false;
    }
}

/// The number of a frame by the index; one below `next_decoded_` if it is to be passed over, and nothing if it is not
/// the frame that should come.
std::optional<std::size_t> FrameCursor::checked_number(const AVFrame& frame) {
    const std::int64_t serial = serial_of(frame);
    std::optional<std::size_t> number = index_->number_of(serial);
    const std::optional<FrameIndex::Frame> due = index_->frame(next_decoded_);
    if (due && due->serial == serial) number = next_decoded_;
    if (untried_key_) {
        // Frames that are shown before the key frame lack their references.
        if (!number || *number < next_decoded_)
            return next_decoded_ > 0 ? std::optional(next_decoded_ - 1) : std::nullopt;
        const bool is_shown = index_->number_of(starting_key_).has_value();
        if (is_shown && (serial != starting_key_ || !is_intra(frame))) return std::nullopt;
        untried_key_.reset();
    }
    if (!number) return std::nullopt;
    const bool is_due = *number == next_decoded_ || (skips_frames_ && *number <= std::max(position_, next_decoded_));
    return is_due ? number : std::nullopt;
}

SourceFrame FrameCursor::described(OwnedFrame frame, std::size_t number) {
    const AVStream& stream = decoder_.stream();
    inherit_tags(*frame, stream);
    // swscale makes RGB of it, which these no longer describe.
    if (is_xyz(static_cast<AVPixelFormat>(frame->format))) {
        frame->color_primaries = AVCOL_PRI_UNSPECIFIED;
        frame->color_trc = AVCOL_TRC_UNSPECIFIED;
    }
    Properties properties = properties_of(*frame, stream, last_properties_);
    if (follows_index_) {
        const FrameIndex::Frame indexed = *index_->frame(number);
        properties.timestamp = indexed.timestamp;
        properties.duration = indexed.duration;
    }
    FrameOrigin& origin = properties.origin;
    if (!last_properties_) origin.extras = extras_of(stream);
    if (decoder_.drops_alpha()) origin.extras = with_loss(origin.extras, "the alpha that only libvpx decodes");
    origin.extras = with_extras_of(*frame, origin.extras);
    origin.source = feed_->id();
    origin.number = number;
    origin.seconds = properties.seconds();

    last_properties_ = properties;
    last_serial_ = serial_of(*frame);
    next_decoded_ = number + 1;
    if (!first_serial_) {
        first_serial_ = last_serial_;
        first_properties_ = properties;
    }
    return {std::move(frame), std::move(properties), decoder_.shared_stream()};
}

/// Leaves the decoder where going on gives the frame at `position_` soonest.
void FrameCursor::prepare_move() {
    if (!feed_->outline().info.is_seekable) return;
    const bool is_at_hand = !frames_.empty() && number_of(frames_.front()) <= position_ && position_ < next_decoded_;
    if (!needs_new_pass_ && (is_at_hand || position_ == next_decoded_)) return;

    FrameIndex& frames = index("Reader::seek");
    if (!needs_new_pass_ && !follows_index_ && next_decoded_ > 0) {
        const std::optional<FrameIndex::Frame> last = frames.frame(next_decoded_ - 1);
        if (!last || last->serial != last_serial_) frames.distrust_packets();
    }
    // The end lies behind the last frame.
    std::optional<FrameIndex::Frame> target = frames.frame(position_);
    if (!target && frames.count() > 0) target = frames.frame(frames.count() - 1);
    if (!target) return;
    const std::optional<FrameIndex::Key> key = frames.key_for(*target);
    const bool is_on_the_way = position_ >= next_decoded_ && (!key || key->anchor.serial <= feed_->serial() + 1);
    if (needs_new_pass_ || !is_on_the_way) restart_from(key, *target);
    if (frames.knows_reordering() && first_serial_ && (follows_index_ || next_decoded_ > 0)) follows_index_ = true;
    skips_frames_ = follows_index_ && frames.knows_reordering();
}

void FrameCursor::restart_from(const std::optional<FrameIndex::Key>& given, const FrameIndex::Frame& target) {
    const std::optional<FrameIndex::Key> key = given && given->anchor.serial > *first_serial_ ? given : std::nullopt;
    const std::int64_t serial = key ? key->anchor.serial : 1;
    const bool carries = feed_->has_subscribers();
    // A Writer that has had frames gets all the sound up to the next.
    const bool reads_past = !needs_new_pass_ && serial > feed_->serial() &&
                            ((carries && has_read_in_pass_) || serial - feed_->serial() < packets_worth_a_seek);
    if (!reads_past) {
        const AVRational unit = index_->time_base();
        std::optional<FrameIndex::Key> anchor = key;
        if (key && carries) anchor = index_->key_before(serial, key->order - in_units(search_lead, unit));
        // After a jump, the other streams' times depend on all that came before.
        if (carries && index_->has_clock_jumps()) anchor.reset();
        const auto earlier = anchor ? index_->key_before(anchor->anchor.serial, anchor->order) : std::nullopt;
        feed_->return_to(anchor ? &anchor->anchor : nullptr, earlier ? &earlier->anchor : nullptr,
                         position_ == 0 ? -HUGE_VAL : in_seconds(target.timestamp, unit) - sound_lead);
        has_read_in_pass_ = false;
    }
    decoder_.restart_at(serial);
    frames_.clear();
    needs_new_pass_ = skips_frames_ = false;
    follows_index_ = key.has_value();
    untried_key_ = key;
    starting_key_ = serial;
    next_decoded_ = key ? index_->first_number_from(key->order) : 0;
    last_properties_ = key ? first_properties_ : std::nullopt;
}

FrameIndex& FrameCursor::index(const char* action) {
    if (!feed_->outline().info.is_seekable) {
        refuse<Unsupported>("{}: {} can be read only once, from its start; save it to a file first", action,
                            feed_->outline().info.name);
    }
    // Only a decoder can tell which packet gives the first frame.
    if (!first_serial_ && !decode_one()) {
        feed_->check_source();
        first_serial_ = 0;
    }
    if (!index_) index_.emplace(feed_->source(), device_, *first_serial_);
    if (*first_serial_ == 0 || feed_->damage().has_damage()) index_->distrust_packets();
    return *index_;
}

void FrameCursor::refuse_unless_ahead(bool is_ahead) const {
    if (is_ahead) return;
    refuse<Unsupported>("Reader::seek: {} can only go forward, and is at frame {}", feed_->outline().info.name,
                        position_);
}

void FrameCursor::seek_frame(std::size_t number) {
    if (!feed_->outline().info.is_seekable) {
        refuse_unless_ahead(number >= position_);
    } else if (number > 0 && !index("Reader::seek_frame").frame(number - 1)) {
        refuse("Reader::seek_frame: there is no frame {} in {}, which has {}", number, feed_->outline().info.name,
               index_->count());
    }
    position_ = number;
    has_sought_ = needs_move_ = true;
    has_read_since_seek_ = false;
}

std::size_t FrameCursor::number_at(const char* action, double seconds) {
    const double time = time_to_find(action, seconds);
    return index(action).number_at(time);
}

void FrameCursor::seek(double seconds) {
    if (feed_->outline().info.is_seekable) return seek_frame(number_at("Reader::seek", seconds));
    const double time = time_to_find("Reader::seek", seconds);

    // A frame is showing until the next begins.
    while (!frames_.empty() && number_of(frames_.front()) < position_) frames_.pop_front();
    if (position_ > 0 && frames_.empty()) decode_one();
    refuse_unless_ahead(position_ == 0 || frames_.empty() || frames_.front().properties.seconds() <= time);
    while ((frames_.size() >= 2 || decode_one()) && (frames_.size() < 2 || frames_[1].properties.seconds() <= time)) {
        if (frames_.size() >= 2) frames_.pop_front();
    }
    if (frames_.size() == 1) {
        const Properties& last = frames_.front().properties;
        if (in_seconds(last.timestamp + last.duration, last.time_base) <= time) frames_.clear();
    }
    position_ = frames_.empty() ? next_decoded_ : number_of(frames_.front());
    has_read_since_seek_ = false;
}

std::size_t FrameCursor::frame_count() {
    const std::size_t count = index("Reader::frame_count").count();
    if (const Losses found = index_->losses(); !found.damage.empty()) {
        feed_->damage().report(DamageLog::Finder::message, found.damage);
    }
    return count;
}

double FrameCursor::duration() {
    const std::size_t count = frame_count();
    if (count == 0) return 0;
    const FrameIndex::Frame last = *index_->frame(count - 1);
    return in_seconds(last.order + last.duration, index_->time_base());
}

void FrameCursor::subscribe(const std::shared_ptr<Mailbox>& mailbox) {
    const bool is_seekable = feed_->outline().info.is_seekable;
    if (has_read_since_seek_ || (!is_seekable && next_decoded_ > 0)) {
        refuse("Writer::carry_over: call it before the first frame is read, or after a seek in a file");
    }
    if (feed_->subscribe(mailbox)) needs_move_ = needs_new_pass_ = is_seekable;
}

}  // namespace rondo::ffmpeg

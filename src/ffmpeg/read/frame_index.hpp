#pragma once

#include <queue>

#include "ffmpeg/read/decoder.hpp"

namespace rondo::ffmpeg {

/// The frames that reading a source from its start gives, with their times and the key frames to decode them from. It
/// reads its own opening of the source, as far as it is asked.
///
/// Where each packet is known to be one frame, the packets' times tell. Anything else is decoded.
class FrameIndex {
public:
    static constexpr std::size_t most_packets = std::size_t{1} << 26;

    struct Frame {
        std::int64_t timestamp = 0;
        std::int64_t duration = 0;
        std::int64_t serial = 0;
        std::int64_t order = 0;  ///< The timestamp, made to rise.
    };

    struct Key {
        Anchor anchor;
        std::int64_t order = INT64_MAX;  ///< Frames from this one on can be decoded from here.
    };

    /// `first_serial` is that of the packet which the first frame comes from.
    FrameIndex(SharedSource source, const Device& device, std::int64_t first_serial);

    /// Takes over what an index of the same source has found, which has been read to its end.
    void adopt(const FrameIndex& complete);

    // These read on as far as they must, and throw as Reader::read for a source that fails.

    /// Nothing from the end on.
    std::optional<Frame> frame(std::size_t number);
    std::size_t count();
    /// The number of the frame that is showing; `count()` after the last.
    std::size_t number_at(double seconds);
    /// Those of the first frame, and of the first that each key frame gives.
    std::vector<std::size_t> key_numbers();
    /// That of the first frame of at least that order, among those read so far.
    std::size_t first_number_from(std::int64_t order) const;
    /// That of the first frame from the packet, if it gives one.
    std::optional<std::size_t> number_of(std::int64_t serial);

    /// The last key frame that `frame` can be decoded from, if any.
    std::optional<Key> key_for(const Frame& frame) const;
    /// The last before `serial` that is no later than `order`.
    std::optional<Key> key_before(std::int64_t serial, std::int64_t order) const;
    void reject_key(std::int64_t serial);

    AVRational time_base() const { return time_base_; }
    bool has_clock_jumps() const { return has_clock_jumps_; }
    /// Whether the packets' times show the order in which frames are shown.
    bool knows_reordering() const { return !decoder_ && is_reordered_; }
    bool is_decoded() const { return decoder_.has_value(); }
    /// Starts over, by decoding. False if it does so already.
    bool distrust_packets();
    /// The damage that it has come across.
    Losses losses() const { return feed_->damage().losses(); }

private:
    struct IsLater {
        bool operator()(const Frame& a, const Frame& b) const { return a.timestamp > b.timestamp; }
    };

    bool read_on();
    bool read_packet();
    bool is_one_frame(const VideoPacket& next);
    bool settle_earliest();
    bool decode_frame();
    void note_packet(const VideoPacket& packet);
    void add(Frame frame);

    SharedSource source_;
    Device device_;
    std::int64_t first_serial_;
    std::unique_ptr<PacketFeed> feed_;
    std::optional<Decoder> decoder_;
    AVRational time_base_;
    bool has_ended_ = false;

    std::vector<Frame> frames_;
    std::vector<Key> keys_;
    std::vector<std::uint32_t> numbers_;  ///< By serial, plus 1; 0 for a packet without a frame.

    /// Frames that a later packet may still come before.
    std::priority_queue<Frame, std::vector<Frame>, IsLater> unsettled_;
    std::optional<std::int64_t> first_time_;
    std::int64_t piece_start_ = INT64_MIN;
    std::int64_t last_time_ = INT64_MIN;
    bool is_reordered_ = false;
    bool has_clock_jumps_ = false;
};

}  // namespace rondo::ffmpeg

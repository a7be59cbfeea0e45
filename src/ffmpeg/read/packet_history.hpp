#pragma once

#include <cstdint>
#include <deque>

#include "ffmpeg/read/packet_feed.hpp"

namespace rondo::ffmpeg {

/// The packets that a new decoder would need to go on where the last one stopped, and which of their frames have been
/// delivered. Their serial numbers follow one another.
class PacketHistory {
public:
    /// Keeps a packet that is about to be sent. If no decoder can take over any more, only the last few stay.
    const VideoPacket& add(VideoPacket packet, bool may_be_replayed);
    /// Goes back to the oldest packet, for a new decoder.
    void rewind();
    /// The next packet to send again, or null.
    const VideoPacket* replay();

    /// Takes note of a frame of that packet; false if it was delivered before the last `rewind`.
    bool is_new_frame(std::int64_t serial);

private:
    struct Entry {
        VideoPacket sent;
        std::size_t frames_delivered = 0;
        std::size_t frames_since_rewind = 0;
    };

    std::int64_t end() const { return first_ + static_cast<std::int64_t>(entries_.size()); }
    void forget_oldest();

    std::deque<Entry> entries_;
    std::int64_t first_ = 0;
    std::int64_t next_to_send_ = 0;
    std::int64_t last_key_delivered_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace rondo::ffmpeg

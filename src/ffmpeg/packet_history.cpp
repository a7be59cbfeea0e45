#include "ffmpeg/packet_history.hpp"

namespace rondo::ffmpeg {

namespace {

/// For a stream without key frames.
constexpr std::size_t most_history_bytes = std::size_t{512} << 20;
constexpr std::size_t most_history_packets = 1 << 16;

}  // namespace

PacketHistory::Numbered PacketHistory::add(OwnedPacket packet) {
    while (bytes_ > most_history_bytes || entries_.size() >= most_history_packets) forget_oldest();
    bytes_ += static_cast<std::size_t>(packet->size);
    entries_.push_back({std::move(packet)});
    next_to_send_ = end();
    return {entries_.back().packet.get(), end() - 1};
}

void PacketHistory::rewind() {
    next_to_send_ = first_;
    for (Entry& entry : entries_) entry.frames_since_rewind = 0;
}

PacketHistory::Numbered PacketHistory::replay() {
    if (next_to_send_ == end()) return {};
    const std::int64_t serial = next_to_send_++;
    return {entries_[serial - first_].packet.get(), serial};
}

bool PacketHistory::is_new_frame(std::int64_t serial) {
    if (serial < first_ || serial >= end()) return true;
    Entry& entry = entries_[serial - first_];
    if (++entry.frames_since_rewind <= entry.frames_delivered) return false;
    ++entry.frames_delivered;

    // Frames after a key frame may refer to those before it, so the history begins at the last but one.
    if ((entry.packet->flags & AV_PKT_FLAG_KEY) != 0 && serial > last_key_delivered_) {
        while (first_ < last_key_delivered_) forget_oldest();
        last_key_delivered_ = serial;
    }
    return true;
}

void PacketHistory::forget_oldest() {
    bytes_ -= static_cast<std::size_t>(entries_.front().packet->size);
    entries_.pop_front();
    ++first_;
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/read/packet_history.hpp"

namespace rondo::ffmpeg {

namespace {

/// For a stream without key frames.
constexpr std::size_t most_history_bytes = std::size_t{256} << 20;
constexpr std::size_t most_history_packets = 1 << 16;
constexpr std::size_t packets_in_decoder = 128;

}  // namespace

const VideoPacket& PacketHistory::add(VideoPacket packet, bool may_be_replayed) {
    const std::size_t most_packets = may_be_replayed ? most_history_packets : packets_in_decoder;
    while (bytes_ > most_history_bytes || entries_.size() >= most_packets) forget_oldest();
    if (entries_.empty()) first_ = packet.serial;
    bytes_ += memory_of(*packet.packet);
    entries_.push_back({std::move(packet)});
    next_to_send_ = end();
    return entries_.back().sent;
}

void PacketHistory::rewind() {
    next_to_send_ = first_;
    for (Entry& entry : entries_) entry.frames_since_rewind = 0;
}

const VideoPacket* PacketHistory::replay() {
    return next_to_send_ == end() ? nullptr : &entries_[next_to_send_++ - first_].sent;
}

bool PacketHistory::is_new_frame(std::int64_t serial) {
    if (serial < first_ || serial >= end()) return true;
    Entry& entry = entries_[serial - first_];
    if (++entry.frames_since_rewind <= entry.frames_delivered) return false;
    ++entry.frames_delivered;

    // Frames after a key frame may refer to those before it, so the history begins at the last but one.
    if ((entry.sent.packet->flags & AV_PKT_FLAG_KEY) != 0 && serial > last_key_delivered_) {
        while (first_ < std::min(last_key_delivered_, next_to_send_)) forget_oldest();
        last_key_delivered_ = serial;
    }
    return true;
}

void PacketHistory::forget_oldest() {
    bytes_ -= memory_of(*entries_.front().sent.packet);
    entries_.pop_front();
    ++first_;
}

}  // namespace rondo::ffmpeg

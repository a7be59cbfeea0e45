#include "ffmpeg/mailbox.hpp"

#include "ffmpeg/file_errors.hpp"

namespace rondo::ffmpeg {

void Mailbox::post(int index, const SharedStream& stream, const AVPacket& packet, std::int64_t pass) {
    const std::lock_guard lock(mutex_);
    Lane& lane = lanes_.try_emplace(index, folder_).first->second;
    if (!lane.packets || failure_) return;
    if (lane.versions.empty() || lane.versions.back() != stream) lane.versions.push_back(stream);
    try {
        if (lane.packets->file_bytes() > most_waiting_bytes) {
            check_file_status(AVERROR(EFBIG), fmt::format("ffmpeg::Writer: over {} GiB of sound wait for their frames",
                                                          most_waiting_bytes >> 30));
        }
        const OwnedPacket labelled = clone_of(packet);
        labelled->stream_index = lane.first_version + static_cast<int>(lane.versions.size()) - 1;
        labelled->pos = pass;
        lane.packets->push(*labelled);
    } catch (const Error&) {
        failure_ = std::current_exception();
    }
}

std::map<int, SharedStream> Mailbox::streams() {
    const std::lock_guard lock(mutex_);
    std::map<int, SharedStream> all;
    for (const auto& [index, lane] : lanes_) {
        if (lane.packets && !lane.versions.empty()) all.emplace(index, lane.versions.front());
    }
    return all;
}

std::optional<Mailbox::Label> Mailbox::look(int index) {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
    const auto lane = lanes_.find(index);
    if (lane == lanes_.end() || !lane->second.packets) return std::nullopt;
    const AVPacket* packet = lane->second.packets->front();
    if (packet == nullptr) return std::nullopt;
    const double start = in_seconds(packet->pts, packet->time_base);
    return Label{start, start + in_seconds(packet->duration, packet->time_base), packet->pos};
}

Mailbox::Letter Mailbox::take(int index) {
    const std::lock_guard lock(mutex_);
    Lane& lane = lanes_.at(index);
    OwnedPacket packet = lane.packets->pop();
    for (; lane.first_version < packet->stream_index; ++lane.first_version) lane.versions.pop_front();
    const std::int64_t pass = std::exchange(packet->pos, -1);
    return {std::move(packet), lane.versions.front(), pass};
}

void Mailbox::refuse_stream(int index) {
    const std::lock_guard lock(mutex_);
    lanes_.try_emplace(index, folder_).first->second.packets.reset();
}

}  // namespace rondo::ffmpeg

#include "ffmpeg/packet_spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "ffmpeg/file_errors.hpp"

namespace rondo::ffmpeg {

namespace {

struct SpooledPacket {
    std::int64_t pts;
    std::int64_t dts;
    std::int64_t duration;
    std::int64_t pos;
    AVRational time_base;
    int stream_index;
    int flags;
    int size;
    int side_data_count;
};

struct SpooledSideData {
    std::uint64_t type;
    std::uint64_t size;
};

}  // namespace

void PacketSpool::push(const AVPacket& packet) {
    if (write_position_ > 0 || memory_bytes_ >= most_memory_bytes) return spill(packet);
    keep(clone_of(packet));
}

const AVPacket* PacketSpool::front() {
    if (oldest_.empty() && write_position_ > 0) refill();
    return oldest_.empty() ? nullptr : oldest_.front().get();
}

OwnedPacket PacketSpool::pop() {
    if (front() == nullptr) return nullptr;
    OwnedPacket packet = std::move(oldest_.front());
    oldest_.pop_front();
    memory_bytes_ -= memory_of(*packet);
    return packet;
}

void PacketSpool::keep(OwnedPacket packet) {
    memory_bytes_ += memory_of(*packet);
    oldest_.push_back(std::move(packet));
}

void PacketSpool::spill(const AVPacket& packet) {
    if (!file_) {
        std::string name = folder_ / ".rondo-spool-XXXXXX";
        const int descriptor = mkostemp(name.data(), O_CLOEXEC);
        check(descriptor >= 0);
        unlink(name.c_str());
        file_.reset(allocated(fdopen(descriptor, "w+b")));
    }
    if (!std::exchange(is_writing_, true)) check(fseeko(file_.get(), write_position_, SEEK_SET) == 0);
    const auto put = [&](const void* bytes, std::size_t size) {
        check(size == 0 || std::fwrite(bytes, size, 1, file_.get()) == 1);
        write_position_ += static_cast<off_t>(size);
    };
    const SpooledPacket head{packet.pts,   packet.dts,       packet.duration,
                             packet.pos,   packet.time_base, packet.stream_index,
                             packet.flags, packet.size,      packet.side_data_elems};
    put(&head, sizeof head);
    put(packet.data, packet.size);
    for (const AVPacketSideData& data : std::span(packet.side_data, packet.side_data_elems)) {
        const SpooledSideData side{data.type, data.size};
        put(&side, sizeof side);
        put(data.data, data.size);
    }
}

void PacketSpool::refill() {
    is_writing_ = false;
    check(fseeko(file_.get(), read_position_, SEEK_SET) == 0);
    const auto get = [&](void* bytes, std::size_t size) {
        check(size == 0 || std::fread(bytes, size, 1, file_.get()) == 1);
        read_position_ += static_cast<off_t>(size);
    };
    while (read_position_ < write_position_ && memory_bytes_ < most_memory_bytes) {
        SpooledPacket head{};
        get(&head, sizeof head);
        OwnedPacket packet = new_packet();
        check_status(av_new_packet(packet.get(), head.size), "reading a packet back");
        get(packet->data, head.size);
        packet->pts = head.pts;
        packet->dts = head.dts;
        packet->duration = head.duration;
        packet->pos = head.pos;
        packet->time_base = head.time_base;
        packet->stream_index = head.stream_index;
        packet->flags = head.flags;
        for (int i = 0; i < head.side_data_count; ++i) {
            SpooledSideData side{};
            get(&side, sizeof side);
            const auto type = static_cast<AVPacketSideDataType>(side.type);
            get(allocated(av_packet_new_side_data(packet.get(), type, side.size)), side.size);
        }
        keep(std::move(packet));
    }
    if (read_position_ == write_position_) read_position_ = write_position_ = 0;
}

void PacketSpool::check(bool succeeded) const {
    if (succeeded) return;
    const int cause = errno != 0 ? errno : EIO;
    check_file_status(AVERROR(cause), "ffmpeg::Writer: cannot keep packets in " + folder_.string());
}

}  // namespace rondo::ffmpeg

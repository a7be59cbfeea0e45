#pragma once

#include <exception>
#include <map>
#include <mutex>

#include "ffmpeg/packet_spool.hpp"
#include "ffmpeg/stream_copy.hpp"

namespace rondo::ffmpeg {

/// The packets of a source's other streams, on their way from its Reader to one Writer, which may be on another thread.
class Mailbox {
public:
    static constexpr std::uint64_t most_waiting_bytes = std::uint64_t{16} << 30;

    struct Letter {
        OwnedPacket packet;
        SharedStream stream;
        /// Counts the Reader's returns to another place. Times rise only within a pass.
        std::int64_t pass = 0;
    };

    struct Label {
        double start = 0;
        double end = 0;
        std::int64_t pass = 0;
    };

    /// What does not fit in memory waits in `folder`.
    explicit Mailbox(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// A failure to keep the packet is thrown to the Writer, by `look`.
    void post(int index, const SharedStream& stream, const AVPacket& packet, std::int64_t pass);

    /// The streams that have had a packet, by index.
    std::map<int, SharedStream> streams();
    /// The next packet's times in seconds, if the stream has one.
    std::optional<Label> look(int index);
    /// After `look`.
    Letter take(int index);
    /// Drops the stream's packets, from now on too.
    void refuse_stream(int index);

private:
    struct Lane {
        explicit Lane(const std::filesystem::path& folder) : packets(std::in_place, folder) {}

        /// In it, `stream_index` counts `versions`, and `pos` is the pass.
        std::optional<PacketSpool> packets;
        std::deque<SharedStream> versions;
        int first_version = 0;
    };

    std::filesystem::path folder_;
    std::mutex mutex_;
    std::map<int, Lane> lanes_;
    std::exception_ptr failure_;
};

}  // namespace rondo::ffmpeg

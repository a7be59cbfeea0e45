#pragma once

#include <cstdint>
#include <cstdio>
#include <deque>

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

/// A queue of packets that takes little memory however long it grows: the rest lies in a file without a name.
class PacketSpool {
public:
    static constexpr std::size_t most_memory_bytes = std::size_t{2} << 20;

    explicit PacketSpool(std::filesystem::path folder) : folder_(std::move(folder)) {}

    /// @throws FileError if the file cannot be written.
    void push(const AVPacket& packet);
    /// Null if there is none.
    const AVPacket* front();
    OwnedPacket pop();

    std::uint64_t file_bytes() const { return static_cast<std::uint64_t>(write_position_); }

private:
    void spill(const AVPacket& packet);
    void refill();
    void keep(OwnedPacket packet);
    void check(bool succeeded) const;

    std::filesystem::path folder_;
    std::deque<OwnedPacket> oldest_;
    std::size_t memory_bytes_ = 0;
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_{nullptr, std::fclose};
    off_t read_position_ = 0;
    off_t write_position_ = 0;
    bool is_writing_ = false;
};

}  // namespace rondo::ffmpeg

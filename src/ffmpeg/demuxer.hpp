#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

/// The packets of a file's video. It reads on past damage, and remembers it.
class Demuxer {
public:
    /// Throws as Reader's constructor.
    explicit Demuxer(const std::filesystem::path& path);

    /// The next whole packet; null from the end on.
    OwnedPacket next();
    /// What is wrong with the file, if anything. Complete at the end.
    const std::string& damage() const { return damage_; }

    /// Hands the packets of the other streams to `receiver`, as `next` passes them.
    void send_other_packets_to(std::function<void(OwnedPacket)> receiver) { other_packets_ = std::move(receiver); }
    bool has_started() const { return has_started_; }

    const std::filesystem::path& path() const { return path_; }
    AVFormatContext& container() const { return *container_; }
    AVStream& video() const { return *video_; }

private:
    bool is(std::string_view demuxer) const { return container_->iformat->name == demuxer; }
    std::size_t packets_past_end() const;
    bool is_whole(const AVPacket& packet);
    void take_failure(int status);
    std::string damage_in_outline() const;
    void report(std::string damage);

    std::filesystem::path path_;
    std::unique_ptr<AVFormatContext, FreeWith<avformat_close_input>> container_;
    AVStream* video_ = nullptr;
    std::optional<std::int64_t> file_size_;  ///< A pipe has none.
    std::function<void(OwnedPacket)> other_packets_;

    std::int64_t video_end_ = 0;  ///< The byte after the last video packet so far.
    std::size_t packets_missing_ = 0;
    std::size_t failures_in_a_row_ = 0;
    bool has_started_ = false;
    bool has_ended_ = false;
    std::string damage_;
};

}  // namespace rondo::ffmpeg

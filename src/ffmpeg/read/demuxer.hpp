#pragma once

#include <atomic>
#include <cstdint>

#include "ffmpeg/read/damage_log.hpp"
#include "ffmpeg/read/outline.hpp"

namespace rondo::ffmpeg {

/// What a video packet can be found again by: its place, size and times as the container gives them.
struct Landmark {
    std::int64_t position = -1;
    int size = 0;
    std::int64_t pts = AV_NOPTS_VALUE;
    std::int64_t dts = AV_NOPTS_VALUE;
};

struct Demuxed {
    OwnedPacket packet;  ///< With its time base. Null at the end.
    SharedStream stream;
    bool is_video = false;
    Landmark landmark;
    /// Counts the reconnections. Each has a clock of its own.
    int connection = 0;
    /// Whether a Timeline found the clock to jump here.
    bool follows_jump = false;
};

/// The packets of a source. It reads on past damage, and reports it.
class Demuxer {
public:
    /// `damage` must outlive it. Throws as Reader's constructor.
    Demuxer(const SharedSource& source, DamageLog& damage);

    const std::shared_ptr<const Outline>& outline() const { return outline_; }

    /// The next packet of the video, or with `wants_others` of its programme. At the end, see `failure`.
    Demuxed next();
    /// What has stopped the source before its end, if anything.
    const std::exception_ptr& failure() const { return failure_; }

    /// Whether to read the streams beside the video, as it does at first.
    void set_wants_others(bool wants);
    /// Seeks to `from`, and reads up to `target`, which is then the next packet. If it fails, the position is unknown.
    bool go_to(const Landmark& target, const Landmark& from);

private:
    AVStream& video() const { return *input_.container().streams[outline_->info.video_stream]; }
    bool is_wanted(const AVPacket& packet) const;
    const SharedStream& stream_of(const AVPacket& packet);
    bool seeks_by_bytes() const;

    void inspect(const AVPacket& packet, bool is_video);
    void report_packet(std::int64_t position);
    void take_failure(int status);
    void inspect_ending();
    std::string damage_in_index() const;
    std::string damage_in_mp4_tables() const;
    std::string damage_in_outline() const;
    void report(DamageLog::Finder finder, std::string cause);

    SharedSource source_;
    DamageLog& damage_;
    /// While it looks for a packet, what it finds on the way is no damage.
    std::atomic<bool> is_searching_ = false;
    Input input_;
    std::shared_ptr<const Outline> outline_;
    std::vector<SharedStream> streams_;

    Demuxed found_;
    bool has_ended_ = false;
    bool has_moved_ = false;
    bool has_inspected_outline_ = false;
    std::exception_ptr failure_;
    std::size_t failures_in_a_row_ = 0;
    std::size_t packets_past_end_ = 0;
    std::int64_t video_packets_ = 0;
    std::int64_t video_end_ = 0;  ///< The byte after the last video packet so far.
    /// A marked packet is damage unless a key frame is among this many, from it on.
    int packets_to_key_frame_ = 0;
};

}  // namespace rondo::ffmpeg

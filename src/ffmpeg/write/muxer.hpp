#pragma once

#include <map>

#include "ffmpeg/packet_spool.hpp"
#include "ffmpeg/read/outline.hpp"
#include "ffmpeg/write/container.hpp"
#include "ffmpeg/write/output_file.hpp"
#include "rondo/ffmpeg/writer.hpp"

namespace rondo::ffmpeg {

/// Lays the packets of a video and of other tracks out in a container. Tracks are in the order of their numbers.
class Muxer {
public:
    static constexpr int video_track = -1;
    /// How much of the file can be written anew for a track that comes late.
    static constexpr std::uint64_t most_journal_bytes = std::uint64_t{1} << 30;

    /// Throws as Writer's constructor.
    Muxer(const Container& container, Target target, const WriterOptions& options);
    Muxer(const Muxer&) = delete;
    Muxer& operator=(const Muxer&) = delete;

    const Container& container() const { return container_; }
    /// Where the bytes are until `commit`; empty if they go straight to the target.
    std::filesystem::path temporary() const { return file_ ? file_->temporary() : std::filesystem::path(); }
    /// For what has to wait on disk.
    std::filesystem::path spool_folder() const;

    // Before `start`.

    void set_metadata(std::map<std::string, std::string> metadata) { metadata_ = std::move(metadata); }
    /// Keeps what it writes, so that a track can be added after the start.
    void expect_late_tracks();
    /// For a source that comes no faster than it is shown.
    void stop_pacing() { is_paced_ = false; }

    /// Whether the container takes such a stream beside those that it has.
    bool takes(const AVStream& stream) const;
    bool can_add_track() const { return !output_ || journal_; }
    void add_track(int track, SharedStream stream);

    /// Writes the header, and returns the unit of the video's times.
    AVRational start(SharedStream video);
    /// A packet with its time base. False if the container refuses one that is not video.
    bool write(int track, AVPacket& packet);

    /// Whether chapters may still be set right before `end`.
    bool takes_late_chapters() const;
    void set_chapters(std::vector<Chapter> chapters) { chapters_ = std::move(chapters); }
    void end();
    std::filesystem::path commit(bool is_complete) { return file_ ? file_->commit(is_complete) : target_.path; }

private:
    OwnedContainer new_output() const;
    void write_header();
    void add_chapters();
    bool write_now(int track, AVPacket& packet);
    void wait_until_shown(const AVPacket& packet);
    void check(int status) const;

    Container container_;
    Target target_;
    std::string action_;
    Watchdog watchdog_;
    std::map<std::string, std::string> options_;
    std::optional<OutputFile> file_;

    std::map<std::string, std::string> metadata_;
    std::vector<Chapter> chapters_;
    std::map<int, SharedStream> tracks_;
    OwnedContainer output_;
    std::map<int, AVStream*> streams_;
    std::optional<PacketSpool> journal_;
    std::size_t packets_since_video_ = 0;
    bool is_paced_;
    std::optional<std::chrono::time_point<std::chrono::steady_clock, Seconds>> time_of_zero_;
};

}  // namespace rondo::ffmpeg

#pragma once

#include <map>

#include "ffmpeg/container.hpp"
#include "ffmpeg/demuxer.hpp"
#include "ffmpeg/notes.hpp"
#include "ffmpeg/timeline.hpp"
#include "rondo/ffmpeg/properties.hpp"

namespace rondo::ffmpeg {

/// Lays video packets, and those of another file's other streams, out in a container.
class Muxer {
public:
    /// `io` and `notes` must outlive it. `path` is for messages.
    Muxer(const Container& container, AVIOContext* io, const std::filesystem::path& path, Notes& notes);

    /// Adds what the container takes of the file's other streams, and its metadata. Before `start`.
    void carry_over(const Demuxer& source);
    /// Writes the header. `first` is of the first frame.
    void start(const AVCodecContext& encoder, const Properties& first);

    /// The time that the next frame has in the file.
    TimeSpan place_frame(const Properties& properties);
    /// That of the first frame, in seconds.
    double start_seconds() const { return start_seconds_; }
    /// Its times are those of `place_frame`.
    void write_video(AVPacket& packet);
    /// A packet of the source's, as it was read.
    void write_carried(AVPacket& packet);
    void finish();

private:
    using OwnedOutput = std::unique_ptr<AVFormatContext, FreeWith<avformat_free_context>>;

    struct CarriedStream {
        AVStream* stream = nullptr;
        AVRational source_time_base{};
        Timeline timeline;
    };

    OwnedOutput new_output() const;
    bool can_carry(const AVStream& stream) const;
    void copy_chapters(const AVFormatContext& source);
    static bool is_priming(std::int64_t time, AVRational time_base);
    bool can_start_at(std::int64_t time, AVRational time_base) const;

    Container container_;
    Notes& notes_;
    std::string action_;
    OwnedOutput output_;
    AVStream* video_;
    std::map<int, CarriedStream> carried_;  ///< By their index in the source.

    /// The time that is 0 in the file.
    std::int64_t origin_ = 0;
    AVRational origin_time_base_{1, 1};
    Timeline video_timeline_;
    std::int64_t frames_placed_ = 0;
    double start_seconds_ = 0;
};

}  // namespace rondo::ffmpeg

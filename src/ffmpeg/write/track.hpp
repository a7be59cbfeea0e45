#pragma once

#include "ffmpeg/read/damage_log.hpp"
#include "ffmpeg/write/muxer.hpp"
#include "ffmpeg/write/notes.hpp"

namespace rondo::ffmpeg {

/// Where a packet of the source goes, in seconds.
struct Placement {
    double offset = 0;  ///< From the source's time to the file's.
    /// What lies outside these times of the file is cut off, as far as the codec allows.
    double from = -HUGE_VAL;
    double to = HUGE_VAL;
};

/// What the tracks of one Writer share. All of it outlives them.
struct TrackContext {
    Muxer& muxer;
    Notes& notes;
    DamageLog& damage;
    bool is_live = false;
};

/// One of a source's other streams, on its way into the file.
class Track {
public:
    Track() = default;
    Track(const Track&) = delete;
    Track& operator=(const Track&) = delete;
    virtual ~Track() = default;

    /// `stream` is the source's, which may change.
    virtual void write(AVPacket& packet, const SharedStream& stream, const Placement& placement) = 0;
    virtual void end() {}
};

// These add the track to the muxer. If they cannot, they say why in a note, and give null.
std::unique_ptr<Track> new_sound_track(int index, const SharedStream& stream, const TrackContext& context);
std::unique_ptr<Track> new_subtitle_track(int index, const SharedStream& stream, const TrackContext& context);

/// "stream 1 (audio, aac)"
std::string describe_stream(int index, const AVStream& stream);
void note_left_out(int index, const AVStream& stream, const TrackContext& context);
/// Without the entries that describe the old file's making and coding.
std::map<std::string, std::string> carried_metadata(std::map<std::string, std::string> metadata);
/// `stream` as another file may have it, coded as `encoder` codes if that is given.
std::shared_ptr<StreamCopy> carried_stream(const AVStream& stream, const AVCodecContext* encoder = nullptr);
/// Null if it does not open.
OwnedCodec open_decoder(const AVStream& stream);

}  // namespace rondo::ffmpeg

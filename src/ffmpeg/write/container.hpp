#pragma once

#include "ffmpeg/av.hpp"
#include "ffmpeg/write/target.hpp"
#include "rondo/ffmpeg/writer.hpp"

namespace rondo::ffmpeg {

/// A kind of output file, and what it can hold. FFmpeg can be asked only some of this.
class Container {
public:
    /// By its name, or else by the target's extension or protocol. Throws as Writer's constructor.
    Container(const Target& target, const WriterOptions& options);

    const AVOutputFormat& format() const { return *format_; }
    std::string_view name() const { return format_->name; }

    bool is_null() const { return name() == "null"; }
    bool is_mp4() const;
    bool is_matroska() const;
    bool is_picture() const { return name() == "image2"; }
    bool is_rtp() const { return name() == "rtsp" || name() == "rtp_mpegts"; }
    /// Whether a receiver may join it at any time.
    bool is_streamed() const { return is_streamed_; }
    bool is_y4m() const { return name() == "yuv4mpegpipe"; }

    /// That of its own kind, which for a picture goes by the extension.
    AVCodecID usual_codec() const { return usual_codec_; }
    /// Whether it may take the codec. Its muxer has the last word.
    bool takes(AVCodecID codec) const;
    /// Whether it keeps the alpha of that codec, if the codec has any.
    bool stores_alpha(AVCodecID codec) const;
    bool stores_orientation() const;
    /// Those of stereo 3D and of 360 degrees.
    bool stores_layouts() const { return name() == "mp4" || is_matroska(); }
    /// Whether frames just follow one another, at one rate.
    bool has_no_timestamps() const;
    /// Whether timestamps count frames of one rate.
    bool has_fixed_rate() const;
    /// From one frame to the next, in the unit of its timestamps.
    std::int64_t longest_gap() const;

private:
    const AVOutputFormat* format_;
    AVCodecID usual_codec_;
    bool is_streamed_;
};

/// AV_CODEC_ID_NONE if the extension is not that of a picture.
AVCodecID picture_codec_for(const std::filesystem::path& path);
/// Samples as they are, one after the other.
bool is_pcm(AVCodecID codec);

}  // namespace rondo::ffmpeg

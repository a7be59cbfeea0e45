#pragma once

#include "ffmpeg/av.hpp"

namespace rondo::ffmpeg {

/// A kind of output file, and what it can hold. FFmpeg can be asked only some of this.
class Container {
public:
    /// By its name, or else by the extension of `path`. Throws as Writer's constructor.
    Container(const std::filesystem::path& path, const std::string& name);

    const AVOutputFormat& format() const { return *format_; }
    std::string_view name() const { return format_->name; }

    bool is_null() const { return name() == "null"; }
    bool is_mp4() const;
    bool is_matroska() const;
    bool is_y4m() const { return name() == "yuv4mpegpipe"; }

    /// Whether it may take the codec. Its muxer has the last word.
    bool takes(AVCodecID codec) const;
    /// Whether it keeps the alpha of that codec, if the codec has any.
    bool stores_alpha(AVCodecID codec) const;
    bool stores_orientation() const;
    /// Whether frames just follow one another, at one rate.
    bool has_no_timestamps() const;
    /// Whether timestamps count frames of one rate.
    bool has_fixed_rate() const;

private:
    const AVOutputFormat* format_;
};

}  // namespace rondo::ffmpeg

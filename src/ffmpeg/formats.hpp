#pragma once

// Pixel formats, between FFmpeg's names and Rondo's.

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/av_frames.hpp"
#include "rondo/ffmpeg/reader.hpp"

namespace rondo::ffmpeg {

/// How samples are coded, in any of FFmpeg's pixel formats: all that swscale needs to know.
struct Picture {
    AVPixelFormat pixels = AV_PIX_FMT_NONE;
    int width = 0;
    int height = 0;
    video::Colour colour;  ///< Only its matrix, range and siting.
    bool is_interlaced = false;

    friend bool operator==(const Picture&, const Picture&) = default;
};

/// With the defaults for missing tags, and without its fields. Of a hardware frame, what its surface holds.
Picture picture_of(const AVFrame& frame);
/// @throws Unsupported if FFmpeg lacks the pixel format.
Picture picture_of(const video::FrameFormat& format);
/// @throws Unsupported, naming `action`, if Rondo lacks the pixel format.
video::FrameFormat frame_format_of(const char* action, const Picture& picture);
/// "640x480 yuv420p"
std::string to_string(const Picture& picture);

std::string pixel_format_name(AVPixelFormat format);
/// yuv420p for yuvj420p, and so on; any other format itself.
AVPixelFormat without_range(AVPixelFormat format);
video::ColourModel model_of(AVPixelFormat format);
int depth_of(AVPixelFormat format);
bool has_alpha(AVPixelFormat format);
bool is_mosaic(AVPixelFormat format);
bool is_xyz(AVPixelFormat format);
int chroma_shift_y_of(AVPixelFormat format);

/// Whether a Reader gives such frames without converting them.
bool is_given_as_stored(AVPixelFormat format, const ReaderOptions& options);
/// Of the formats that a Reader gives unasked, the one that holds all of `format` in the least room.
video::PixelFormat nearest_pixel_format(AVPixelFormat format);

/// FFmpeg's index for a plane of Rondo's: it keeps planar RGB as G, B, R.
std::size_t av_plane_index(video::PixelFormat format, std::size_t plane);

/// Where a chroma sample lies from its first pixel, in 256ths of a pixel.
struct ChromaPosition {
    int x = 0;
    int y = 0;

    friend bool operator==(const ChromaPosition&, const ChromaPosition&) = default;
};

ChromaPosition chroma_position(AVPixelFormat format, video::ChromaSiting siting);

}  // namespace rondo::ffmpeg

#pragma once

// Pixel formats and colours, between FFmpeg's names and Rondo's.

#include "ffmpeg/av.hpp"
#include "rondo/ffmpeg/av_frames.hpp"

namespace rondo::ffmpeg {

/// A video::FrameFormat in any of FFmpeg's pixel formats.
struct Picture {
    AVPixelFormat pixels = AV_PIX_FMT_NONE;
    int width = 0;
    int height = 0;
    video::Colour colour;

    friend bool operator==(const Picture&, const Picture&) = default;
};

/// With the defaults for missing tags. Of a hardware frame, what its surface holds.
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
/// The format of Rondo's that holds all of `format` in the least room. Only RGB of 8 bits keeps its alpha.
video::PixelFormat nearest_pixel_format(AVPixelFormat format);

/// FFmpeg's index for a plane of Rondo's: it keeps planar RGB as G, B, R.
std::size_t av_plane_index(video::PixelFormat format, std::size_t plane);

// What a tag means for frames like `picture`, with its default if it says nothing.
video::ColourMatrix matrix_for(AVColorSpace tag, AVColorPrimaries primaries, const Picture& picture);
video::ColourRange range_for(AVColorRange tag, const Picture& picture);
video::ChromaSiting siting_for(AVChromaLocation tag, const Picture& picture);

AVColorSpace tag_for(video::ColourMatrix matrix);
AVColorRange tag_for(video::ColourRange range);
AVChromaLocation tag_for(video::ChromaSiting siting);

/// @throws Unsupported, naming `action`, for YUV under a matrix that is not near one of Rondo's.
void check_matrix(const char* action, const AVFrame& frame);

/// Where a chroma sample lies from its first pixel, in 256ths of a pixel.
struct ChromaPosition {
    int x = 0;
    int y = 0;

    friend bool operator==(const ChromaPosition&, const ChromaPosition&) = default;
};

ChromaPosition chroma_position(AVPixelFormat format, video::ChromaSiting siting);

}  // namespace rondo::ffmpeg

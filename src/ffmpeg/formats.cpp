#include "ffmpeg/formats.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <utility>

#include "ffmpeg/colour_tags.hpp"

namespace rondo::ffmpeg {

namespace {

using video::ChromaSiting;
using video::ColourModel;
using video::ColourRange;
using video::PixelFormat;

/// The formats that a Reader gives unasked.
constexpr std::pair<PixelFormat, AVPixelFormat> usual_pixels[] = {
    {PixelFormat::yuv420p, AV_PIX_FMT_YUV420P},
    {PixelFormat::yuv422p, AV_PIX_FMT_YUV422P},
    {PixelFormat::yuv444p, AV_PIX_FMT_YUV444P},
    {PixelFormat::yuv411p, AV_PIX_FMT_YUV411P},
    {PixelFormat::yuv420p10, AV_PIX_FMT_YUV420P10},
    {PixelFormat::yuv422p10, AV_PIX_FMT_YUV422P10},
    {PixelFormat::yuv444p10, AV_PIX_FMT_YUV444P10},
    {PixelFormat::yuv420p16, AV_PIX_FMT_YUV420P16},
    {PixelFormat::yuv422p16, AV_PIX_FMT_YUV422P16},
    {PixelFormat::yuv444p16, AV_PIX_FMT_YUV444P16},
    {PixelFormat::nv12, AV_PIX_FMT_NV12},
    {PixelFormat::p010, AV_PIX_FMT_P010},
    {PixelFormat::p016, AV_PIX_FMT_P016},
    {PixelFormat::grey, AV_PIX_FMT_GRAY8},
    {PixelFormat::grey10, AV_PIX_FMT_GRAY10},
    {PixelFormat::grey16, AV_PIX_FMT_GRAY16},
    {PixelFormat::rgb, AV_PIX_FMT_RGB24},
    {PixelFormat::bgr, AV_PIX_FMT_BGR24},
    {PixelFormat::rgba, AV_PIX_FMT_RGBA},
    {PixelFormat::bgra, AV_PIX_FMT_BGRA},
    {PixelFormat::rgb_planar_float, AV_PIX_FMT_GBRPF32},
#ifdef AV_PIX_FMT_GBRPF16
    {PixelFormat::rgb_planar_half, AV_PIX_FMT_GBRPF16},
#endif
    {PixelFormat::rgba64, AV_PIX_FMT_RGBA64},
    {PixelFormat::yuva420p, AV_PIX_FMT_YUVA420P},
    {PixelFormat::yuva422p, AV_PIX_FMT_YUVA422P},
    {PixelFormat::yuva444p, AV_PIX_FMT_YUVA444P},
    {PixelFormat::yuva420p10, AV_PIX_FMT_YUVA420P10},
    {PixelFormat::yuva422p10, AV_PIX_FMT_YUVA422P10},
    {PixelFormat::yuva444p10, AV_PIX_FMT_YUVA444P10},
    {PixelFormat::yuva420p16, AV_PIX_FMT_YUVA420P16},
    {PixelFormat::yuva422p16, AV_PIX_FMT_YUVA422P16},
    {PixelFormat::yuva444p16, AV_PIX_FMT_YUVA444P16},
};

constexpr std::pair<PixelFormat, AVPixelFormat> other_pixels[] = {
    {PixelFormat::rgb_planar, AV_PIX_FMT_GBRP},
    {PixelFormat::rgbx, AV_PIX_FMT_RGB0},
    {PixelFormat::bgrx, AV_PIX_FMT_BGR0},
    {PixelFormat::rgb48, AV_PIX_FMT_RGB48},
    {PixelFormat::yuyv, AV_PIX_FMT_YUYV422},
    {PixelFormat::uyvy, AV_PIX_FMT_UYVY422},
    {PixelFormat::nv21, AV_PIX_FMT_NV21},
    {PixelFormat::nv16, AV_PIX_FMT_NV16},
    {PixelFormat::p210, AV_PIX_FMT_P210},
    {PixelFormat::yuv420p12, AV_PIX_FMT_YUV420P12},
    {PixelFormat::yuv422p12, AV_PIX_FMT_YUV422P12},
    {PixelFormat::yuv444p12, AV_PIX_FMT_YUV444P12},
    {PixelFormat::grey12, AV_PIX_FMT_GRAY12},
    {PixelFormat::yuva422p12, AV_PIX_FMT_YUVA422P12},
    {PixelFormat::yuva444p12, AV_PIX_FMT_YUVA444P12},
    {PixelFormat::bayer_rggb8, AV_PIX_FMT_BAYER_RGGB8},
    {PixelFormat::bayer_bggr8, AV_PIX_FMT_BAYER_BGGR8},
    {PixelFormat::bayer_grbg8, AV_PIX_FMT_BAYER_GRBG8},
    {PixelFormat::bayer_gbrg8, AV_PIX_FMT_BAYER_GBRG8},
    {PixelFormat::bayer_rggb16, AV_PIX_FMT_BAYER_RGGB16},
    {PixelFormat::bayer_bggr16, AV_PIX_FMT_BAYER_BGGR16},
    {PixelFormat::bayer_grbg16, AV_PIX_FMT_BAYER_GRBG16},
    {PixelFormat::bayer_gbrg16, AV_PIX_FMT_BAYER_GBRG16},
};

const AVPixFmtDescriptor& descriptor_of(AVPixelFormat format) {
    const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(format);
    if (descriptor == nullptr) refuse("the AVFrame has no pixel format ({}); decode into it first", int{format});
    return *descriptor;
}

}  // namespace

std::optional<PixelFormat> pixel_format(AVPixelFormat format) {
    const std::optional<PixelFormat> usual = first_for(usual_pixels, without_range(format));
    return usual ? usual : first_for(other_pixels, format);
}

AVPixelFormat av_pixel_format(PixelFormat format) {
    return second_for(usual_pixels, format).value_or(second_for(other_pixels, format).value_or(AV_PIX_FMT_NONE));
}

Picture picture_of(const AVFrame& frame) {
    Picture picture{static_cast<AVPixelFormat>(frame.format), frame.width, frame.height};
    if (frame.hw_frames_ctx != nullptr) {
        picture.pixels = reinterpret_cast<const AVHWFramesContext*>(frame.hw_frames_ctx->data)->sw_format;
    }
    picture.colour = {matrix_for(frame.colorspace, frame.color_primaries, picture),
                      range_for(frame.color_range, picture), siting_for(frame.chroma_location, picture)};
    picture.pixels = without_range(picture.pixels);
    return picture;
}

Picture picture_of(const video::FrameFormat& format) {
    Picture picture{av_pixel_format(format.pixels),
                    static_cast<int>(format.width),
                    static_cast<int>(format.height),
                    {format.colour.matrix, format.colour.range, format.colour.siting},
                    is_interlaced(format.fields)};
    if (picture.pixels == AV_PIX_FMT_NONE) {
        refuse<Unsupported>("FFmpeg has no pixel format for {}; convert it with a Chain", to_string(format));
    }
    if (model_of(picture.pixels) == ColourModel::rgb) picture.colour = {.range = ColourRange::full};
    return picture;
}

video::FrameFormat frame_format_of(const char* action, const Picture& picture) {
    const std::optional<PixelFormat> pixels = pixel_format(picture.pixels);
    if (!pixels) {
        refuse<Unsupported>("{}: Rondo has no pixel format for {}; convert it to {} with swscale, or use a Reader",
                            action, pixel_format_name(picture.pixels),
                            pixel_format_name(av_pixel_format(nearest_pixel_format(picture.pixels))));
    }
    if (picture.width < 0 || picture.height < 0) refuse("{}: the frame is {}", action, to_string(picture));
    const bool is_rgb = model_of(picture.pixels) == ColourModel::rgb;
    return {*pixels, static_cast<std::size_t>(picture.width), static_cast<std::size_t>(picture.height),
            is_rgb ? video::Colour{} : picture.colour};
}

std::string to_string(const Picture& picture) {
    return fmt::format("{}x{} {}", picture.width, picture.height, pixel_format_name(picture.pixels));
}

std::string pixel_format_name(AVPixelFormat format) {
    return descriptor_of(format).name;
}

AVPixelFormat without_range(AVPixelFormat format) {
    constexpr std::pair<AVPixelFormat, AVPixelFormat> twins[] = {
        {AV_PIX_FMT_YUVJ420P, AV_PIX_FMT_YUV420P}, {AV_PIX_FMT_YUVJ422P, AV_PIX_FMT_YUV422P},
        {AV_PIX_FMT_YUVJ444P, AV_PIX_FMT_YUV444P}, {AV_PIX_FMT_YUVJ440P, AV_PIX_FMT_YUV440P},
        {AV_PIX_FMT_YUVJ411P, AV_PIX_FMT_YUV411P},
    };
    for (const auto& [full, plain] : twins) {
        if (format == full) return plain;
    }
    return format;
}

ColourModel model_of(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = descriptor_of(format);
    if ((descriptor.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 || is_xyz(format)) {
        return ColourModel::rgb;
    }
    return descriptor.nb_components <= 2 ? ColourModel::grey : ColourModel::yuv;
}

int depth_of(AVPixelFormat format) {
    return descriptor_of(format).comp[0].depth;
}

bool has_alpha(AVPixelFormat format) {
    return (descriptor_of(format).flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

bool is_mosaic(AVPixelFormat format) {
    return (descriptor_of(format).flags & AV_PIX_FMT_FLAG_BAYER) != 0;
}

bool is_xyz(AVPixelFormat format) {
    return is_one_of(format, {AV_PIX_FMT_XYZ12LE, AV_PIX_FMT_XYZ12BE});
}

int chroma_shift_y_of(AVPixelFormat format) {
    return descriptor_of(format).log2_chroma_h;
}

bool is_given_as_stored(AVPixelFormat format, const ReaderOptions& options) {
    return (options.as_stored ? pixel_format(format) : first_for(usual_pixels, without_range(format))).has_value();
}

PixelFormat nearest_pixel_format(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = descriptor_of(format);
    const ColourModel model = model_of(format);
    const auto depth = static_cast<unsigned>(depth_of(format));
    const bool alpha = has_alpha(format);
    if (model == ColourModel::rgb) {
        if (depth > 8) return alpha ? PixelFormat::rgba64 : PixelFormat::rgb_planar_float;
        return alpha ? PixelFormat::rgba : PixelFormat::rgb;
    }
    if (model == ColourModel::grey && alpha) return depth > 8 ? PixelFormat::yuva420p16 : PixelFormat::yuva420p;

    const PixelFormat largest_yuv = alpha ? PixelFormat::yuva444p16 : PixelFormat::yuv444p16;
    const video::PixelInfo* best = &pixel_info(model == ColourModel::grey ? PixelFormat::grey16 : largest_yuv);
    const auto room = [](const video::PixelInfo& info) {
        return std::pair(info.bits, -static_cast<int>(info.chroma_shift_x + info.chroma_shift_y));
    };
    for (const auto& [candidate, unused] : usual_pixels) {
        const video::PixelInfo& info = pixel_info(candidate);
        const bool holds_all = info.model == model && info.has_alpha() == alpha && info.bits >= depth &&
                               info.chroma_shift_x <= descriptor.log2_chroma_w &&
                               info.chroma_shift_y <= descriptor.log2_chroma_h;
        if (holds_all && room(info) < room(*best)) best = &info;
    }
    return best->format;
}

std::size_t av_plane_index(PixelFormat format, std::size_t plane) {
    const video::PixelInfo& info = pixel_info(format);
    return info.model == ColourModel::rgb && info.plane_count == 3 ? (plane + 2) % 3 : plane;
}

ChromaPosition chroma_position(AVPixelFormat format, ChromaSiting siting) {
    const AVPixFmtDescriptor& descriptor = descriptor_of(format);
    const int last_column = 256 * ((1 << descriptor.log2_chroma_w) - 1);
    const int last_row = 256 * ((1 << descriptor.log2_chroma_h) - 1);
    ChromaPosition position{last_column / 2, last_row / 2};
    if (is_one_of(siting, {ChromaSiting::left, ChromaSiting::top_left, ChromaSiting::bottom_left})) position.x = 0;
    if (is_one_of(siting, {ChromaSiting::top, ChromaSiting::top_left})) position.y = 0;
    if (is_one_of(siting, {ChromaSiting::bottom, ChromaSiting::bottom_left})) position.y = last_row;
    return position;
}

}  // namespace rondo::ffmpeg

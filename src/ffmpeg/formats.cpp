#include "ffmpeg/formats.hpp"

extern "C" {
#include <libavutil/hwcontext.h>
}

#include <utility>

namespace rondo::ffmpeg {

namespace {

using video::ChromaSiting;
using video::ColourMatrix;
using video::ColourModel;
using video::ColourRange;
using video::PixelFormat;

constexpr std::pair<PixelFormat, AVPixelFormat> same_pixels[] = {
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
};

constexpr std::pair<ChromaSiting, AVChromaLocation> same_sitings[] = {
    {ChromaSiting::left, AVCHROMA_LOC_LEFT},
    {ChromaSiting::centre, AVCHROMA_LOC_CENTER},
    {ChromaSiting::top_left, AVCHROMA_LOC_TOPLEFT},
    {ChromaSiting::top, AVCHROMA_LOC_TOP},
    {ChromaSiting::bottom_left, AVCHROMA_LOC_BOTTOMLEFT},
    {ChromaSiting::bottom, AVCHROMA_LOC_BOTTOM},
};

const AVPixFmtDescriptor& descriptor_of(AVPixelFormat format) {
    const AVPixFmtDescriptor* descriptor = av_pix_fmt_desc_get(format);
    if (descriptor == nullptr) refuse("the AVFrame has no pixel format ({}); decode into it first", int{format});
    return *descriptor;
}

bool is_yuvj(AVPixelFormat format) {
    return without_range(format) != format;
}

std::optional<ColourMatrix> tagged_matrix(AVColorSpace tag) {
    if (is_one_of(tag, {AVCOL_SPC_BT470BG, AVCOL_SPC_SMPTE170M, AVCOL_SPC_FCC})) return ColourMatrix::bt601;
    if (is_one_of(tag, {AVCOL_SPC_BT709, AVCOL_SPC_SMPTE240M})) return ColourMatrix::bt709;
    if (tag == AVCOL_SPC_BT2020_NCL) return ColourMatrix::bt2020;
    return std::nullopt;
}

}  // namespace

std::optional<PixelFormat> pixel_format(AVPixelFormat format) {
    for (const auto& [ours, theirs] : same_pixels) {
        if (theirs == without_range(format)) return ours;
    }
    return std::nullopt;
}

AVPixelFormat av_pixel_format(PixelFormat format) {
    for (const auto& [ours, theirs] : same_pixels) {
        if (ours == format) return theirs;
    }
    return AV_PIX_FMT_NONE;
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
    Picture picture{av_pixel_format(format.pixels), static_cast<int>(format.width), static_cast<int>(format.height),
                    format.colour};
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
    const bool is_rgb = pixel_info(*pixels).model == ColourModel::rgb;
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
    if ((descriptor.flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0 ||
        is_one_of(format, {AV_PIX_FMT_XYZ12LE, AV_PIX_FMT_XYZ12BE})) {
        return ColourModel::rgb;
    }
    return descriptor.nb_components <= 2 ? ColourModel::grey : ColourModel::yuv;
}

int depth_of(AVPixelFormat format) {
    return descriptor_of(format).comp[0].depth;
}

PixelFormat nearest_pixel_format(AVPixelFormat format) {
    const AVPixFmtDescriptor& descriptor = descriptor_of(format);
    const ColourModel model = model_of(format);
    const auto depth = static_cast<unsigned>(depth_of(format));
    if (model == ColourModel::rgb) {
        if (depth > 8) return PixelFormat::rgb_planar_float;
        return (descriptor.flags & AV_PIX_FMT_FLAG_ALPHA) != 0 ? PixelFormat::rgba : PixelFormat::rgb;
    }

    const video::PixelInfo* best =
        &pixel_info(model == ColourModel::grey ? PixelFormat::grey16 : PixelFormat::yuv444p16);
    const auto room = [](const video::PixelInfo& info) {
        return std::pair(info.bits, -static_cast<int>(info.chroma_shift_x + info.chroma_shift_y));
    };
    for (const video::PixelInfo& info : video::pixel_formats()) {
        const bool holds_all = info.model == model && info.bits >= depth &&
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

ColourMatrix matrix_for(AVColorSpace tag, AVColorPrimaries primaries, const Picture& picture) {
    if (const std::optional<ColourMatrix> matrix = tagged_matrix(tag)) return *matrix;
    if (primaries == AVCOL_PRI_BT2020) return ColourMatrix::bt2020;
    if (primaries == AVCOL_PRI_BT709) return ColourMatrix::bt709;
    if (is_one_of(primaries, {AVCOL_PRI_BT470M, AVCOL_PRI_BT470BG, AVCOL_PRI_SMPTE170M})) return ColourMatrix::bt601;
    return picture.width >= 1280 || picture.height > 576 ? ColourMatrix::bt709 : ColourMatrix::bt601;
}

ColourRange range_for(AVColorRange tag, const Picture& picture) {
    const ColourModel model = model_of(picture.pixels);
    const bool is_full = model == ColourModel::rgb || is_yuvj(picture.pixels) || tag == AVCOL_RANGE_JPEG ||
                         (model == ColourModel::grey && tag == AVCOL_RANGE_UNSPECIFIED);
    return is_full ? ColourRange::full : ColourRange::limited;
}

ChromaSiting siting_for(AVChromaLocation tag, const Picture& picture) {
    for (const auto& [ours, theirs] : same_sitings) {
        if (theirs == tag) return ours;
    }
    return is_yuvj(picture.pixels) ? ChromaSiting::centre : ChromaSiting::left;
}

AVColorSpace tag_for(ColourMatrix matrix) {
    if (matrix == ColourMatrix::bt601) return AVCOL_SPC_SMPTE170M;
    return matrix == ColourMatrix::bt709 ? AVCOL_SPC_BT709 : AVCOL_SPC_BT2020_NCL;
}

AVColorRange tag_for(ColourRange range) {
    return range == ColourRange::full ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
}

AVChromaLocation tag_for(ChromaSiting siting) {
    for (const auto& [ours, theirs] : same_sitings) {
        if (ours == siting) return theirs;
    }
    return AVCHROMA_LOC_UNSPECIFIED;
}

void check_matrix(const char* action, const AVFrame& frame) {
    // A frame that was cleared with zeros says RGB.
    const bool is_tagged = !is_one_of(frame.colorspace, {AVCOL_SPC_UNSPECIFIED, AVCOL_SPC_RESERVED, AVCOL_SPC_RGB});
    if (is_tagged && !tagged_matrix(frame.colorspace) && model_of(picture_of(frame).pixels) == ColourModel::yuv) {
        const char* name = av_color_space_name(frame.colorspace);
        refuse<Unsupported>("{}: Rondo lacks the colour matrix {}; to use the samples as they are, clear `colorspace`",
                            action, name != nullptr ? name : std::to_string(frame.colorspace));
    }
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

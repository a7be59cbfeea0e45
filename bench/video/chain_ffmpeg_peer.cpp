// FFmpeg's filters for the same jobs, on every core, as peers of OpenCL on a CPU.

#include <cstdint>  // FFmpeg's headers need its macros.

extern "C" {
#include <libavfilter/avfilter.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "video/chain_cases.hpp"

namespace rondo::bench {
namespace {

using SharedFrame = std::shared_ptr<AVFrame>;

int checked(int status) {
    if (status < 0) throw std::runtime_error(fmt::format("FFmpeg's status is {}", status));
    return status;
}

SharedFrame new_frame() {
    return {av_frame_alloc(), [](AVFrame* frame) { av_frame_free(&frame); }};
}

class FilterGraph {
public:
    FilterGraph(const AVFrame& like, const std::string& filters)
        : graph_(avfilter_graph_alloc(), [](AVFilterGraph* graph) { avfilter_graph_free(&graph); }) {
        const std::string text = fmt::format("buffer@in=video_size={}x{}:pix_fmt={}:time_base=1/25,{},buffersink@out",
                                             like.width, like.height, like.format, filters);
        AVFilterInOut* inputs = nullptr;
        AVFilterInOut* outputs = nullptr;
        checked(avfilter_graph_parse2(graph_.get(), text.c_str(), &inputs, &outputs));
        checked(avfilter_graph_config(graph_.get(), nullptr));
        source_ = avfilter_graph_get_filter(graph_.get(), "buffer@in");
        sink_ = avfilter_graph_get_filter(graph_.get(), "buffersink@out");
    }

    SharedFrame filter(const SharedFrame& input) const {
        checked(av_buffersrc_write_frame(source_, input.get()));
        SharedFrame output = new_frame();
        checked(av_buffersink_get_frame(sink_, output.get()));
        return output;
    }

private:
    std::shared_ptr<AVFilterGraph> graph_;
    AVFilterContext* source_;
    AVFilterContext* sink_;
};

AVPixelFormat ffmpeg_pixels(video::PixelFormat pixels) {
    if (pixels == video::PixelFormat::rgb) return AV_PIX_FMT_RGB24;
    if (pixels == video::PixelFormat::grey) return AV_PIX_FMT_GRAY8;
    return av_get_pix_fmt(std::string(pixel_info(pixels).name).c_str());
}

SharedFrame picture_frame(const video::FrameFormat& format, const std::vector<std::uint8_t>& picture) {
    SharedFrame frame = new_frame();
    frame->format = ffmpeg_pixels(format.pixels);
    frame->width = static_cast<int>(format.width);
    frame->height = static_cast<int>(format.height);
    checked(av_frame_get_buffer(frame.get(), 0));
    const video::FrameLayout layout = video::FrameLayout::packed(format);
    for (std::size_t i = 0; i < format.plane_count(); ++i) {
        const auto row = static_cast<int>(format.row_bytes(i));
        av_image_copy_plane(frame->data[i], frame->linesize[i], &picture[layout.planes[i].offset], row, row,
                            static_cast<int>(format.plane_height(i)));
    }
    return frame;
}

SharedFrame converted(const SharedFrame& frame, AVPixelFormat pixels) {
    return frame->format == pixels
               ? frame
               : FilterGraph(*frame, fmt::format("format={}", av_get_pix_fmt_name(pixels))).filter(frame);
}

/// As Rondo lays the result out. FFmpeg has no filter that normalises, so it is spared that.
std::vector<std::uint8_t> as_rondo_result(const AVFrame& frame) {
    const auto format = static_cast<AVPixelFormat>(frame.format);
    std::vector<std::uint8_t> bytes(checked(av_image_get_buffer_size(format, frame.width, frame.height, 1)));
    checked(av_image_copy_to_buffer(bytes.data(), static_cast<int>(bytes.size()), frame.data, frame.linesize, format,
                                    frame.width, frame.height, 1));
    if (format != AV_PIX_FMT_GBRPF32) return bytes;

    std::vector<float> values(bytes.size() / sizeof(float));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    const std::size_t plane = values.size() / 3;
    std::rotate(values.begin(), values.begin() + static_cast<std::ptrdiff_t>(2 * plane), values.end());
    for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = (values[i] - tensor_mean[i / plane]) / tensor_deviation[i / plane];
    std::memcpy(bytes.data(), values.data(), bytes.size());
    return bytes;
}

Work ffmpeg_filter_work(const ChainCase& of) {
    const Device device = device_for(Backend::opencl);
    if (device.info().type != DeviceType::cpu) throw Skipped("the OpenCL device is not a CPU");
    const std::vector<std::uint8_t> picture = chain_picture(of.input);
    std::vector<SharedFrame> frames;
    // zscale takes and gives only planar frames, and FFmpeg is spared the conversions.
    const bool is_planar = of.ffmpeg_filters.starts_with("zscale");
    while (frames.size() * picture.size() < cpu_frames_bytes) {
        frames.push_back(picture_frame(of.input, picture));
        if (is_planar) frames.back() = converted(frames.back(), AV_PIX_FMT_YUV420P10);
    }
    const FilterGraph graph(*frames.front(), of.ffmpeg_filters);
    const SharedFrame result = graph.filter(frames.front());
    check_same_work(Queue(device), of, as_rondo_result(is_planar ? *converted(result, AV_PIX_FMT_NV12) : *result),
                    of.ffmpeg_distance);

    const auto run = [=, next = std::make_shared<std::size_t>()] {
        for (std::size_t i = 0; i < cpu_calls; ++i) graph.filter(frames[(*next)++ % frames.size()]);
    };
    return {.run = run, .amount = cpu_calls};
}

const Registration ffmpeg_chains([] {
    for (const ChainCase& each : chain_cases()) {
        if (!each.ffmpeg_filters.empty()) add(each.name, "ffmpeg-opencl", [=] { return ffmpeg_filter_work(each); });
    }
});

}  // namespace
}  // namespace rondo::bench

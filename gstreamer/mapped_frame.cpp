#include "mapped_frame.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <memory>

#include "rondo/error.hpp"

namespace rondo::gstreamer {

namespace {

using HostPlane = video::Plane<HostView<std::uint8_t>>;

class FrameMapping {
public:
    FrameMapping(GstBuffer* buffer, const GstVideoInfo& info, GstMapFlags access) {
        const GstVideoMeta* meta = gst_buffer_get_video_meta(buffer);
        if (meta != nullptr && (meta->format != GST_VIDEO_INFO_FORMAT(&info) ||
                                std::cmp_less(meta->width, info.width) || std::cmp_less(meta->height, info.height))) {
            throw CorruptData(fmt::format("a buffer's video meta says {}x{} {}, but the caps say {}x{} {}", meta->width,
                                          meta->height, gst_video_format_to_string(meta->format), info.width,
                                          info.height, GST_VIDEO_INFO_NAME(&info)));
        }
        if (!gst_video_frame_map(&frame_, &info, buffer, access)) {
            throw CorruptData(fmt::format("a buffer of {} bytes cannot be mapped as {}x{} {}, which takes {}",
                                          gst_buffer_get_size(buffer), info.width, info.height,
                                          GST_VIDEO_INFO_NAME(&info), info.size));
        }
    }
    FrameMapping(const FrameMapping&) = delete;
    FrameMapping& operator=(const FrameMapping&) = delete;
    ~FrameMapping() { gst_video_frame_unmap(&frame_); }

    const GstVideoFrame& frame() const { return frame_; }

private:
    GstVideoFrame frame_{};
};

HostPlane plane_of(const std::shared_ptr<const FrameMapping>& mapping, unsigned index, std::size_t rows,
                   std::size_t row_bytes) {
    const GstVideoFrame& frame = mapping->frame();
    const std::ptrdiff_t stride = frame.info.stride[index];
    const auto step = static_cast<std::size_t>(std::abs(stride));
    const std::size_t bytes = (rows - 1) * step + row_bytes;
    const auto lowest = reinterpret_cast<std::uintptr_t>(frame.data[index]) - (stride < 0 ? bytes - row_bytes : 0);

    // GStreamer trusts a meta's strides. One that maps its planes in a way of its own need not tell their bounds.
    const GstMapInfo& memory = frame.map[frame.meta != nullptr ? index : 0];
    const std::size_t start = lowest - reinterpret_cast<std::uintptr_t>(memory.data);
    if (step < row_bytes || (memory.data != nullptr && (start > memory.size || bytes > memory.size - start))) {
        throw CorruptData(
            fmt::format("plane {} of a buffer, {} rows of {} bytes at a stride of {}, does not fit its "
                        "memory of {} bytes",
                        index, rows, row_bytes, stride, memory.size));
    }
    return {HostView<std::uint8_t>::wrap(reinterpret_cast<std::uint8_t*>(lowest), bytes, mapping), stride};
}

}  // namespace

video::HostFrame map_frame(GstBuffer* buffer, const GstVideoInfo& info, const video::FrameFormat& format,
                           GstMapFlags access) {
    const auto mapping = std::make_shared<const FrameMapping>(buffer, info, access);
    std::array<HostPlane, video::max_planes> planes;
    // Rondo's plane of each number holds the component of that number.
    for (std::size_t i = 0; i < format.plane_count(); ++i) {
        planes[i] = plane_of(mapping, info.finfo->plane[i], format.plane_height(i), format.row_bytes(i));
    }
    return {format, std::span<const HostPlane>(planes.data(), format.plane_count())};
}

}  // namespace rondo::gstreamer

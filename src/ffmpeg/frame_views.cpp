#include "ffmpeg/frame_views.hpp"

#include <cstdlib>

#include "ffmpeg/read_tags.hpp"

namespace rondo::ffmpeg {

namespace {

/// Refuses a plane that begins in one of the frame's buffers and does not fit in it.
void check_within_buffer(const char* action, const AVFrame& frame, std::size_t index, const PlaneMemory& plane) {
    const AVBufferRef* buffer = av_frame_get_plane_buffer(const_cast<AVFrame*>(&frame), static_cast<int>(index));
    if (buffer == nullptr) return;
    const std::ptrdiff_t start = plane.lowest - buffer->data;
    if (start < 0 || plane.size > buffer->size - static_cast<std::size_t>(start)) {
        refuse("{}: plane {} of {} is too short: with a line size of {} it needs bytes {} to {} of a buffer of {}",
               action, index, to_string(picture_of(frame)), plane.pitch, start,
               start + static_cast<std::ptrdiff_t>(plane.size), buffer->size);
    }
}

}  // namespace

std::shared_ptr<const void> reference_to(const AVFrame& frame) {
    if (frame.buf[0] == nullptr) return nullptr;
    return OwnedFrame(allocated(av_frame_clone(&frame)));
}

PlaneMemory plane_memory(const char* action, const AVFrame& frame, const video::FrameFormat& format,
                         std::size_t plane) {
    const std::size_t index = av_plane_index(format.pixels, plane);
    const std::ptrdiff_t pitch = frame.linesize[index];
    const auto distance = static_cast<std::size_t>(std::abs(pitch));
    if (frame.data[index] == nullptr) refuse("{}: plane {} of {} is null", action, index, to_string(format));
    if (distance < format.row_bytes(plane)) {
        refuse("{}: plane {} of {} is too short: its line size is {}, but a row has {} bytes", action, index,
               to_string(format), pitch, format.row_bytes(plane));
    }
    const std::size_t to_last_row = (format.plane_height(plane) - 1) * distance;
    return {frame.data[index] - (pitch < 0 ? to_last_row : 0), to_last_row + format.row_bytes(plane), pitch};
}

video::Rectangle visible_part(const char* action, const AVFrame& frame) {
    const auto width = static_cast<std::size_t>(frame.width);
    const auto height = static_cast<std::size_t>(frame.height);
    if (frame.crop_left > width || frame.crop_right > width - frame.crop_left || frame.crop_top > height ||
        frame.crop_bottom > height - frame.crop_top) {
        refuse("{}: a crop of {} left, {} right, {} top and {} bottom does not fit in {}x{}", action, frame.crop_left,
               frame.crop_right, frame.crop_top, frame.crop_bottom, width, height);
    }
    return {frame.crop_left, frame.crop_top, width - frame.crop_left - frame.crop_right,
            height - frame.crop_top - frame.crop_bottom};
}

video::ConstHostFrame view_on_host(const char* action, const AVFrame& frame) {
    using Bytes = HostView<const std::uint8_t>;
    const video::FrameFormat format = frame_format_of(action, picture_of(frame));
    const std::shared_ptr<const void> owner = reference_to(frame);
    std::array<video::Plane<Bytes>, video::max_planes> planes;
    for (std::size_t i = 0; i < format.plane_count() && !format.empty(); ++i) {
        const PlaneMemory memory = plane_memory(action, frame, format, i);
        check_within_buffer(action, frame, av_plane_index(format.pixels, i), memory);
        planes[i] = {Bytes::wrap(memory.lowest, memory.size, owner), memory.pitch};
    }
    return video::ConstHostFrame(format, std::span(planes).first(format.plane_count()))
        .crop(visible_part(action, frame));
}

video::ConstHostFrame host_frame(const AVFrame& frame) {
    const char* const action = "ffmpeg::host_frame";
    if (frame.hw_frames_ctx != nullptr) {
        refuse("{}: the frame is on a {} device; use device_frame, or av_hwframe_transfer_data", action,
               pixel_format_name(static_cast<AVPixelFormat>(frame.format)));
    }
    const video::ConstHostFrame view = view_on_host(action, frame);
    return view.described_as(described_by(tags_of(frame), view.format()));
}

OwnedFrame borrowing_frame(const video::ConstHostFrame& frame) {
    const Picture picture = picture_of(frame.format());
    OwnedFrame result = new_frame();
    result->format = picture.pixels;
    result->width = picture.width;
    result->height = picture.height;
    for (std::size_t i = 0; i < frame.planes().size(); ++i) {
        const std::size_t index = av_plane_index(frame.format().pixels, i);
        const std::ptrdiff_t pitch = frame.plane(i).pitch;
        if (!std::in_range<int>(pitch)) refuse("a pitch of {} bytes is more than FFmpeg takes", pitch);
        result->data[index] = const_cast<std::uint8_t*>(frame.row(i, 0).data());
        result->linesize[index] = static_cast<int>(pitch);
    }
    return result;
}

}  // namespace rondo::ffmpeg

#include "rondo/video/blank.hpp"

#include "rondo/video/frame_ring.hpp"

namespace rondo::video {

DeviceFrame blank_frame(const Queue& queue, const FrameFormat& format) {
    DeviceFrame frame = allocate_frame(queue.device(), format);
    for (const auto& plane : frame.planes()) queue.fill(plane.bytes, std::uint8_t{0});
    return frame;
}

FrameWindow blank_window(const Queue& queue, const FrameFormat& format, WindowShape shape) {
    FrameRing ring(queue, shape);
    const DeviceFrame frame = blank_frame(queue, format);
    std::vector<FrameWindow> windows;
    for (std::size_t i = 0; i < shape.size(); ++i) windows = ring.push(frame, static_cast<std::int64_t>(i));
    return windows.back();
}

}  // namespace rondo::video

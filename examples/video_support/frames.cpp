#include "frames.hpp"

namespace example {

namespace video = rondo::video;

video::ConstDeviceFrame FrameSlot::on_device(const rondo::Queue& queue, const rondo::ffmpeg::DecodedFrame& frame) {
    if (frame.on_device()) return frame.device;
    const video::FrameLayout layout = video::FrameLayout::aligned(frame.format());
    if (memory_.size() < layout.size_bytes())
        memory_ = rondo::Buffer<std::uint8_t>(queue.device(), layout.size_bytes());
    const video::DeviceFrame slot(layout, memory_);
    video::upload(queue, frame.host, slot);
    return slot;
}

std::vector<video::FrameWindow> DecodedRing::push(const rondo::ffmpeg::DecodedFrame& frame, bool upright) {
    const std::int64_t timestamp = frame.properties.timestamp;
    const bool has_integers = pixel_info(frame.format().pixels).has_integers();
    if (has_integers && !upright) {
        return frame.on_device() ? ring_.push(frame.device, timestamp) : ring_.push(frame.host, timestamp);
    }

    const video::Chain& from_floats = upright ? upright_integers_ : to_integers_;
    const video::Chain& chain = has_integers ? upright_ : from_floats;
    const video::ConstDeviceFrame input = slot_.on_device(ring_.queue(), frame);
    return ring_.push_with(chain.output_format(frame.format()), timestamp,
                           [&](const video::DeviceFrame& slot) { chain.run(ring_.queue(), input, slot); });
}

}  // namespace example

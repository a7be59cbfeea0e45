#include "frames.hpp"

#include <cmath>

namespace example {

namespace video = rondo::video;

std::optional<int> quarter_turns(const rondo::ffmpeg::Orientation& orientation) {
    if (std::fmod(orientation.clockwise_degrees, 90) != 0) return std::nullopt;
    return static_cast<int>(orientation.clockwise_degrees / 90);
}

video::Chain upright(const rondo::ffmpeg::Orientation& orientation) {
    const video::Chain mirrored = orientation.mirrored ? video::Chain().flip_horizontally() : video::Chain();
    return mirrored.turn(static_cast<int>(std::lround(orientation.clockwise_degrees / 90)));
}

video::ConstDeviceFrame FrameSlot::on_device(const rondo::Queue& queue, const rondo::ffmpeg::DecodedFrame& frame) {
    if (frame.on_device()) return frame.device;
    if (memory_.format() != frame.format()) memory_ = video::allocate_frame(queue.device(), frame.format());
    video::upload(queue, frame.host, memory_);
    return memory_;
}

std::vector<video::FrameWindow> DecodedRing::push(const rondo::ffmpeg::DecodedFrame& frame,
                                                  const rondo::ffmpeg::Orientation& orientation) {
    const std::int64_t timestamp = frame.properties.timestamp;
    const video::SampleType sample = pixel_info(frame.format().pixels).sample;
    const Preparation needed{orientation, sample == video::SampleType::float32 || sample == video::SampleType::float16};
    if (needed == Preparation{}) {
        return frame.on_device() ? ring_.push(frame.device, timestamp) : ring_.push(frame.host, timestamp);
    }

    if (needed != preparation_) {
        preparation_ = needed;
        chain_ = upright(orientation);
        if (needed.from_floats) chain_ = chain_.convert(video::PixelFormat::yuv444p16, video::Colour{});
    }
    const video::ConstDeviceFrame input = slot_.on_device(ring_.queue(), frame);
    return ring_.push_with(chain_.output_format(frame.format()), timestamp,
                           [&](const video::DeviceFrame& slot) { chain_.run(ring_.queue(), input, slot); });
}

}  // namespace example

#include "support/frames.hpp"

#include <cstring>
#include <random>

#include "rondo/half.hpp"

namespace rondo::test {

video::HostFrame frame_over(const video::FrameFormat& format, std::vector<std::uint8_t>& bytes) {
    return {video::FrameLayout::packed(format), HostView<std::uint8_t>::wrap(bytes.data(), bytes.size())};
}

std::vector<std::uint8_t> random_frame_bytes(const video::FrameFormat& format, std::uint32_t seed) {
    const video::PixelInfo& info = video::pixel_info(format.pixels);
    std::vector<std::uint8_t> bytes(video::FrameLayout::packed(format).size_bytes());
    std::mt19937 random(seed);
    for (std::size_t at = 0; at < bytes.size(); at += info.sample_bytes) {
        const auto store = [&](auto sample) { std::memcpy(&bytes[at], &sample, sizeof(sample)); };
        const auto code = static_cast<std::uint16_t>(random());
        const float unit = static_cast<float>(code) / 65535;
        switch (info.sample) {
            case video::SampleType::uint8:
                store(static_cast<std::uint8_t>(code));
                break;
            case video::SampleType::uint16:
                store(static_cast<std::uint16_t>(code >> (16 - info.bits) << info.shift));
                break;
            case video::SampleType::float16:
                store(half(unit));
                break;
            case video::SampleType::float32:
                store(unit);
                break;
        }
    }
    return bytes;
}

video::DeviceFrame frame_to_device(const Queue& queue, const video::FrameFormat& format,
                                   std::vector<std::uint8_t> bytes) {
    video::DeviceFrame frame = video::allocate_frame(queue.device(), format);
    video::upload(queue, frame_over(format, bytes), frame).wait();
    return frame;
}

std::vector<std::uint8_t> frame_to_host(const Queue& queue, const video::ConstDeviceFrame& frame) {
    std::vector<std::uint8_t> bytes(video::FrameLayout::packed(frame.format()).size_bytes());
    video::download(queue, frame, frame_over(frame.format(), bytes)).wait();
    return bytes;
}

}  // namespace rondo::test

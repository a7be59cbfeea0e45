// Writes one frame of any video to standard output, as a player shows it: a PPM picture.

#include <fmt/format.h>

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

#include "frames.hpp"
#include "program.hpp"

namespace video = rondo::video;

int main(int argc, char** argv) try {
    if (argc != 3) {
        std::fputs("Usage: snapshot VIDEO FRAME_NUMBER > picture.ppm\n", stderr);
        return 2;
    }
    example::set_up_process(false);
    const rondo::Queue queue(rondo::Device::open());
    rondo::ffmpeg::Reader reader(queue, argv[1]);
    auto frame = reader.read();
    for (auto left = std::stoull(argv[2]); frame && left > 0; --left) frame = reader.read();
    if (!frame) throw std::runtime_error(fmt::format("{} has no frame {}", argv[1], argv[2]));

    // A side of 0 follows from the pixels' shape. A letterbox shows one field, and a conversion to RGB makes HDR SDR.
    const video::FrameFormat shown =
        video::Chain().resize(0, frame->format().height).upright().output_format(frame->format());
    const video::Chain chain =
        video::Chain().upright().letterbox(shown.width, shown.height).convert(video::PixelFormat::rgb);
    const video::FrameLayout layout = video::FrameLayout::packed(chain.output_format(frame->format()));
    const rondo::Buffer<std::uint8_t> picture(queue.device(), layout.size_bytes());
    chain.run(queue, example::FrameSlot().on_device(queue, *frame), video::DeviceFrame(layout, picture));

    std::vector<std::uint8_t> bytes(picture.size());
    queue.read(picture, bytes);
    fmt::print("P6\n{} {}\n255\n", shown.width, shown.height);
    std::fwrite(bytes.data(), 1, bytes.size(), stdout);
    example::flush_output();
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "snapshot: %s\n", error.what());
    return 1;
}

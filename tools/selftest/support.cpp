#include "selftest/support.hpp"

#include "embedded_files.hpp"

namespace rondo::selftest {

Kernel kernel_of(const Queue& queue, std::string_view file, std::string_view name) {
    return Program(queue.device(), embedded_files().at(file), {.name = std::string(file)}).kernel(name);
}

PackedFrame::PackedFrame(const Queue& queue, const video::FrameFormat& format)
    : bytes(queue.device(), video::FrameLayout::packed(format).size_bytes()),
      frame(video::FrameLayout::packed(format), bytes) {}

PackedFrame::PackedFrame(const Queue& queue, const video::FrameFormat& format, const Bytes& samples)
    : PackedFrame(queue, format) {
    queue.write(samples, bytes);
}

}  // namespace rondo::selftest

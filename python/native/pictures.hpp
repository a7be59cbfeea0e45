#pragma once

#include <utility>
#include <vector>

#include "rondo/video/frame.hpp"
#include "span.hpp"

namespace rondo::python {

/// A `rondo.Frame`: packed pixels, and what they are.
using Picture = std::pair<Span, video::FrameFormat>;

const ElementType& sample_type_of(const video::FrameFormat& format);

inline video::ConstDeviceFrame frame_to_read(const Picture& picture, const Queue& queue) {
    return {video::FrameLayout::packed(picture.second), picture.first.read_on<std::uint8_t>(queue)};
}

inline video::DeviceFrame frame_to_write(const Picture& picture, const Queue& queue) {
    return {video::FrameLayout::packed(picture.second), picture.first.write_on<std::uint8_t>(queue)};
}

inline std::vector<video::ConstDeviceFrame> frames_to_read(const std::vector<Picture>& pictures, const Queue& queue) {
    std::vector<video::ConstDeviceFrame> frames;
    frames.reserve(pictures.size());
    for (const Picture& picture : pictures) frames.push_back(frame_to_read(picture, queue));
    return frames;
}

inline std::vector<video::DeviceFrame> frames_to_write(const std::vector<Picture>& pictures, const Queue& queue) {
    std::vector<video::DeviceFrame> frames;
    frames.reserve(pictures.size());
    for (const Picture& picture : pictures) frames.push_back(frame_to_write(picture, queue));
    return frames;
}

}  // namespace rondo::python

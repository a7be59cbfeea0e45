#pragma once

#include <concepts>
#include <cstddef>
#include <span>

#include "rondo/video/frame.hpp"

namespace rondo::video {

/// The frames that a call reads: a view of one DeviceFrame or ConstDeviceFrame, or of any contiguous range of them.
class FrameList {
public:
    template <std::convertible_to<std::span<const ConstDeviceFrame>> Frames>
    FrameList(const Frames& frames) : constant_(frames) {}
    template <std::convertible_to<std::span<const DeviceFrame>> Frames>
    FrameList(const Frames& frames) : writable_(frames) {}
    FrameList(const ConstDeviceFrame& frame) : constant_(&frame, 1) {}
    FrameList(const DeviceFrame& frame) : writable_(&frame, 1) {}

    std::size_t size() const { return constant_.size() + writable_.size(); }
    ConstDeviceFrame operator[](std::size_t index) const {
        return constant_.empty() ? ConstDeviceFrame(writable_[index]) : constant_[index];
    }

private:
    std::span<const ConstDeviceFrame> constant_;
    std::span<const DeviceFrame> writable_;
};

/// The same for frames that a call changes.
class WritableFrameList {
public:
    template <std::convertible_to<std::span<const DeviceFrame>> Frames>
    WritableFrameList(const Frames& frames) : frames_(frames) {}
    WritableFrameList(const DeviceFrame& frame) : frames_(&frame, 1) {}

    std::size_t size() const { return frames_.size(); }
    const DeviceFrame& operator[](std::size_t index) const { return frames_[index]; }

private:
    std::span<const DeviceFrame> frames_;
};

}  // namespace rondo::video

#pragma once

// From a Reader's frames to those that kernels take.

#include <rondo/ffmpeg.hpp>
#include <vector>

namespace example {

/// Room on the device for one frame at a time.
class FrameSlot {
public:
    /// The frame where it lies if that is the device; else queues its upload into the slot.
    rondo::video::ConstDeviceFrame on_device(const rondo::Queue& queue, const rondo::ffmpeg::DecodedFrame& frame);

private:
    rondo::Buffer<std::uint8_t> memory_;
};

/// A FrameRing that takes any decoded frame. Operations over time need integers, so floats go in as 16-bit YUV.
class DecodedRing {
public:
    DecodedRing(const rondo::Queue& queue, rondo::video::WindowShape shape) : ring_(queue, shape) {}

    /// As FrameRing::push, but turns the frame first if `upright`.
    [[nodiscard]] std::vector<rondo::video::FrameWindow> push(const rondo::ffmpeg::DecodedFrame& frame,
                                                              bool upright = false);
    [[nodiscard]] std::vector<rondo::video::FrameWindow> flush() { return ring_.flush(); }

private:
    rondo::video::FrameRing ring_;
    FrameSlot slot_;
    rondo::video::Chain upright_ = rondo::video::Chain().upright();
    rondo::video::Chain to_integers_ = rondo::video::Chain().convert(rondo::video::PixelFormat::yuv444p16);
    rondo::video::Chain upright_integers_ = upright_.convert(rondo::video::PixelFormat::yuv444p16);
};

}  // namespace example

#pragma once

// From a Reader's frames to those that kernels take.

#include <optional>
#include <rondo/ffmpeg.hpp>
#include <vector>

namespace example {

/// The quarter turns of `orientation`; nothing for any other angle.
std::optional<int> quarter_turns(const rondo::ffmpeg::Orientation& orientation);

/// Mirrors and turns a frame as it is to be shown, to the nearest quarter turn.
rondo::video::Chain upright(const rondo::ffmpeg::Orientation& orientation);

/// Room on the device for one frame at a time.
class FrameSlot {
public:
    /// The frame where it lies if that is the device; else queues its upload into the slot.
    rondo::video::ConstDeviceFrame on_device(const rondo::Queue& queue, const rondo::ffmpeg::DecodedFrame& frame);

private:
    rondo::video::DeviceFrame memory_;
};

/// A FrameRing that takes any decoded frame. Operations over time need integers, so floats go in as 16-bit YUV.
class DecodedRing {
public:
    DecodedRing(const rondo::Queue& queue, rondo::video::WindowShape shape) : ring_(queue, shape) {}

    /// As FrameRing::push, after turning the frame `upright` for `orientation`.
    [[nodiscard]] std::vector<rondo::video::FrameWindow> push(const rondo::ffmpeg::DecodedFrame& frame,
                                                              const rondo::ffmpeg::Orientation& orientation = {});
    [[nodiscard]] std::vector<rondo::video::FrameWindow> flush() { return ring_.flush(); }

private:
    struct Preparation {
        rondo::ffmpeg::Orientation orientation;
        bool from_floats = false;

        friend bool operator==(const Preparation&, const Preparation&) = default;
    };

    rondo::video::FrameRing ring_;
    FrameSlot slot_;
    Preparation preparation_;
    rondo::video::Chain chain_;
};

}  // namespace example

#pragma once

#include <cmath>
#include <deque>
#include <optional>

#include "rondo/ffmpeg/pipeline.hpp"
#include "rondo/video/frame_ring.hpp"

namespace rondo::ffmpeg {

/// The part of a Pipeline that makes frames progressive, and gives them their times.
class DeinterlaceStage {
public:
    /// At the field rate, it leaves out a field that has ended by `from`, or begins at `to` or later.
    DeinterlaceStage(const Queue& queue, const Deinterlacing& options, double from = -HUGE_VAL, double to = HUGE_VAL);

    /// Whether the next frame must go through it. Up to the first that it changes, none is delayed or copied.
    bool takes(const video::FrameFormat& format) const;
    /// Notes a frame that it does not take, which may be the one before its first.
    void pass(const DecodedFrame& frame) { passed_ = frame; }
    /// A push or the end makes at most two frames, which must be taken before the next.
    void push(const DecodedFrame& frame);
    void end();

    bool has_frame() const { return !made_.empty(); }
    PipelineFrame take();

private:
    void make_frames(const std::vector<video::FrameWindow>& windows);

    video::Deinterlacer deinterlacer_;
    bool at_field_rate_;
    double from_;
    double to_;
    bool has_started_ = false;
    std::optional<DecodedFrame> passed_;
    video::FrameRing ring_;
    std::deque<Properties> awaiting_;  ///< Of the ring's pending frames.
    std::deque<PipelineFrame> made_;
};

}  // namespace rondo::ffmpeg

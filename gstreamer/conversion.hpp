#pragma once

#include <gst/video/video.h>

#include <array>

#include "owned.hpp"
#include "rondo/video/chain.hpp"

namespace rondo::gstreamer {

/// What a chain makes of a stream with fixed caps and an orientation, in the terms of both libraries.
class Conversion {
public:
    struct Formats {
        video::FrameFormat input;
        video::FrameFormat output;
    };

    /// @throws Error if Rondo or the chain refuses the input, or caps cannot state the result.
    Conversion(const video::Chain& chain, const GstCaps* caps, const video::FrameOrientation& orientation);

    const GstVideoInfo& input_info() const { return input_info_; }
    const GstVideoInfo& output_info() const { return output_info_; }
    GstCaps* output_caps() const { return output_caps_.get(); }
    const video::Mapping& mapping() const { return mapping_; }

    /// Those of the stream. Only their fields may differ from frame to frame.
    const Formats& formats() const { return with_fields(fields_); }
    const Formats& formats_of(const GstBuffer* input) const;

    /// Makes the flags of `output`, which were copied from `input`, true of its fields.
    void flag_fields(const GstBuffer* input, GstBuffer* output) const;

private:
    const Formats& with_fields(video::Fields fields) const { return by_fields_.at(static_cast<std::size_t>(fields)); }
    void state_fields();

    GstVideoInfo input_info_{};
    GstVideoInfo output_info_{};
    Owned<GstCaps> output_caps_;
    video::Mapping mapping_;
    video::Fields fields_{};
    std::array<Formats, 4> by_fields_;
};

}  // namespace rondo::gstreamer

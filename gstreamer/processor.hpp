#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "rondo/video/denoiser.hpp"
#include "rondo/video/frame_ring.hpp"
#include "settings.hpp"

namespace rondo::gstreamer {

/// Takes frames on the host through the denoiser and the chain, and back to the host, in order.
class Processor {
public:
    explicit Processor(const Device& device) : queue_(device) {}

    /// No frame may be pending.
    void configure(const Settings& settings);

    /// `input` has been read on return. `output` has been written, unless the denoiser awaits the frames after it.
    void push(const video::ConstHostFrame& input, const video::HostFrame& output);
    /// How many of the latest outputs have not been written.
    std::size_t pending() const { return pending_.size(); }
    /// Writes them.
    void finish();
    /// Drops them.
    void clear();

private:
    struct Denoising {
        double sigma;
        video::FrameRing ring;
        video::Denoiser denoiser;
    };

    video::DeviceFrame scratch_frame(const video::FrameFormat& format) const;
    void denoise(const std::vector<video::FrameWindow>& windows);
    void write(const video::DeviceFrame& frame, const video::HostFrame& output) const;

    Queue queue_;
    std::optional<video::Chain> chain_;  ///< None if it has no stages.
    std::optional<Denoising> denoising_;
    std::deque<video::HostFrame> pending_;
};

}  // namespace rondo::gstreamer

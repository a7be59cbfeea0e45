#pragma once

#include <deque>
#include <optional>
#include <rondo/ffmpeg.hpp>
#include <vector>

#include "frames.hpp"

namespace example {

/// Takes decoded frames through a Denoiser to a Writer. Uploads, kernels and downloads overlap, so a frame is written
/// some frames after it was added.
class DenoisePipeline {
public:
    DenoisePipeline(const rondo::Queue& queue, const rondo::video::DenoiseOptions& options,
                    const rondo::ffmpeg::Writer& writer);

    void add(const rondo::ffmpeg::DecodedFrame& frame);
    /// Writes the frames that are still on their way.
    void flush();

    /// Whether pixels were turned, for a container that cannot store an orientation.
    bool has_turned_frames() const { return has_turned_frames_; }

private:
    void denoise(const std::vector<rondo::video::FrameWindow>& windows);
    void write_oldest();
    void write_all();

    rondo::Queue queue_;
    DecodedRing ring_;
    rondo::video::Denoiser denoiser_;
    rondo::ffmpeg::Writer writer_;

    std::optional<rondo::Readback<std::uint8_t>> results_;
    std::deque<rondo::video::FrameLayout> layouts_;     ///< Of the frames in `results_`.
    std::deque<rondo::ffmpeg::Properties> properties_;  ///< Of all frames not yet written.
    bool has_turned_frames_ = false;
};

}  // namespace example

#include "pipeline.hpp"

#include <cmath>

namespace example {

namespace ffmpeg = rondo::ffmpeg;
namespace video = rondo::video;

DenoisePipeline::DenoisePipeline(const rondo::Queue& queue, const video::DenoiseOptions& options,
                                 const ffmpeg::Writer& writer)
    : queue_(queue), ring_(queue, video::denoise_window), denoiser_(options), writer_(writer) {}

void DenoisePipeline::add(const ffmpeg::DecodedFrame& frame) {
    const video::FrameOrientation& orientation = frame.format().orientation;
    const bool turns = !writer_.stores_orientation() && orientation.is_specified() &&
                       std::fmod(orientation.clockwise_degrees, 90) == 0;
    has_turned_frames_ |= turns;
    properties_.push_back(frame.properties);
    denoise(ring_.push(frame, turns));
}

void DenoisePipeline::flush() {
    denoise(ring_.flush());
    write_all();
}

void DenoisePipeline::denoise(const std::vector<video::FrameWindow>& windows) {
    for (const video::FrameWindow& window : windows) {
        const video::FrameLayout layout = video::FrameLayout::aligned(window.format());
        if (layouts_.empty() || layouts_.back().size_bytes() != layout.size_bytes()) {
            write_all();
            results_.emplace(queue_, /*depth=*/3, layout.size_bytes());
        }
        if (results_->full()) write_oldest();
        layouts_.push_back(layout);
        denoiser_.run(window, video::DeviceFrame(layout, results_->next()));
        results_->submit();
    }
}

void DenoisePipeline::write_oldest() {
    writer_.write(video::HostFrame(layouts_.front(), results_->pop()), properties_.front());
    layouts_.pop_front();
    properties_.pop_front();
}

void DenoisePipeline::write_all() {
    while (results_ && !results_->empty()) write_oldest();
}

}  // namespace example

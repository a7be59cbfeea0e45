#include "pipeline.hpp"

#include <utility>

namespace example {

namespace ffmpeg = rondo::ffmpeg;
namespace video = rondo::video;

DenoisePipeline::DenoisePipeline(const rondo::Queue& queue, const video::DenoiseOptions& options,
                                 const ffmpeg::Writer& writer)
    : queue_(queue), ring_(queue, video::denoise_window), denoiser_(options), writer_(writer) {}

void DenoisePipeline::add(const ffmpeg::DecodedFrame& frame) {
    ffmpeg::Properties properties = frame.properties;
    ffmpeg::Orientation turn;
    const std::optional<int> quarters = quarter_turns(properties.orientation);
    if (!writer_.stores_orientation() && quarters && properties.orientation != ffmpeg::Orientation{}) {
        turn = std::exchange(properties.orientation, {});
        if (*quarters != 0) properties.field_order = ffmpeg::FieldOrder::progressive;
        if (*quarters % 2 != 0) properties.pixel_aspect = av_inv_q(properties.pixel_aspect);
        has_turned_frames_ = true;
    }
    unwritten_.push_back(properties);
    denoise(ring_.push(frame, turn));
}

void DenoisePipeline::flush() {
    denoise(ring_.flush());
    write_all();
}

void DenoisePipeline::denoise(const std::vector<video::FrameWindow>& windows) {
    for (const video::FrameWindow& window : windows) {
        if (window.format() != layout_.format) {
            write_all();
            layout_ = video::FrameLayout::aligned(window.format());
            results_.emplace(queue_, /*depth=*/3, layout_.size_bytes());
        }
        if (results_->full()) write_oldest();
        denoiser_.run(window, video::DeviceFrame(layout_, results_->next()));
        results_->submit();
    }
}

void DenoisePipeline::write_oldest() {
    writer_.write(video::HostFrame(layout_, results_->pop()), unwritten_.front());
    unwritten_.pop_front();
}

void DenoisePipeline::write_all() {
    while (results_ && !results_->empty()) write_oldest();
}

}  // namespace example

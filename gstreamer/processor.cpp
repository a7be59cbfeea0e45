#include "processor.hpp"

#include "rondo/video/transfer.hpp"

namespace rondo::gstreamer {

void Processor::configure(const Settings& settings) {
    chain_ = to_string(settings.chain).empty() ? std::nullopt : std::optional(settings.chain);
    if (!settings.denoises) {
        denoising_.reset();
    } else if (!denoising_ || denoising_->sigma != settings.sigma) {
        const video::DenoiseOptions options{settings.sigma < 0 ? std::nullopt : std::optional(settings.sigma)};
        denoising_ = Denoising{settings.sigma, {queue_, video::denoise_window}, video::Denoiser(options)};
    }
}

void Processor::push(const video::ConstHostFrame& input, const video::HostFrame& output) {
    if (!denoising_) {
        const video::DeviceFrame frame = scratch_frame(input.format());
        upload(queue_, input, frame);
        return write(frame, output);
    }
    pending_.push_back(output);
    denoise(denoising_->ring.push(input));
    denoising_->ring.last_push().wait();
}

void Processor::finish() {
    if (denoising_) denoise(denoising_->ring.flush());
}

void Processor::clear() {
    if (denoising_) denoising_->ring.clear();
    pending_.clear();
}

video::DeviceFrame Processor::scratch_frame(const video::FrameFormat& format) const {
    const auto layout = video::FrameLayout::aligned(format);
    return {layout, queue_.scratch<std::uint8_t>(layout.size_bytes())};
}

void Processor::denoise(const std::vector<video::FrameWindow>& windows) {
    for (const video::FrameWindow& window : windows) {
        const video::DeviceFrame clean = scratch_frame(window.format());
        denoising_->denoiser.run(window, clean);
        write(clean, pending_.front());
        pending_.pop_front();
    }
}

void Processor::write(const video::DeviceFrame& frame, const video::HostFrame& output) const {
    const video::DeviceFrame result = chain_ ? scratch_frame(output.format()) : frame;
    if (chain_) chain_->run(queue_, frame, result);
    download(queue_, result, output).wait();
}

}  // namespace rondo::gstreamer

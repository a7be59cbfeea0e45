#include "ffmpeg/write/encoder_thread.hpp"

#include "ffmpeg/converter.hpp"
#include "rondo/host_memory.hpp"

namespace rondo::ffmpeg {

EncoderThread::EncoderThread(Take take)
    : take_(std::move(take)), thread_([this](const std::stop_token& stop) { take_frames(stop); }) {}

void EncoderThread::submit(const Queue& queue, ChosenTags frame,
                           const std::function<void(const video::DeviceFrame&)>& fill) {
    const video::FrameLayout layout = video::FrameLayout::aligned(frame.format);
    const std::size_t bytes = layout.size_bytes();
    if (slots_.back().on_device.size() < bytes || (queue_ && queue_->device() != queue.device())) {
        drain();
        for (Slot& slot : slots_) {
            slot.on_host = allocate_host<std::uint8_t>(queue.device(), bytes, {.padding = swscale_padding});
            slot.on_device = Buffer<std::uint8_t>(queue.device(), bytes);
        }
    }
    if (queue_ != queue) {
        downloads_ = queue.side_queue();
        queue_ = queue;
    }
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return failure_ || submitted_ - taken_ < slots_.size(); });
        if (failure_) return;
    }

    Slot& slot = slots_[submitted_ % slots_.size()];
    fill(video::DeviceFrame(layout, slot.on_device));
    downloads_->wait(queue.mark(Timing::off));
    slot.arrival = downloads_->download(slot.on_device, slot.on_host.slice(0, bytes));
    slot.layout = layout;
    slot.properties = std::move(frame.properties);
    const std::lock_guard lock(mutex_);
    ++submitted_;
    changed_.notify_all();
}

void EncoderThread::drain() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return failure_ || taken_ == submitted_; });
}

void EncoderThread::check() {
    const std::lock_guard lock(mutex_);
    if (failure_) std::rethrow_exception(failure_);
}

void EncoderThread::take_frames(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [this] { return !failure_ && taken_ < submitted_; }) && !stop.stop_requested()) {
        const Slot& slot = slots_[taken_ % slots_.size()];
        lock.unlock();
        std::exception_ptr failure;
        try {
            slot.arrival.wait();
            take_(video::HostFrame(slot.layout, slot.on_host), slot.properties);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();
        failure_ = failure;
        ++taken_;
        changed_.notify_all();
    }
}

}  // namespace rondo::ffmpeg

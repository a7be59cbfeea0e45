#pragma once

#include <array>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "ffmpeg/tag_choice.hpp"
#include "rondo/queue.hpp"

namespace rondo::ffmpeg {

/// Downloads frames beside the queue that makes them, and hands them on, in order, on a thread of its own.
class EncoderThread {
public:
    using Take = std::function<void(const video::ConstHostFrame&, const Properties&)>;

    explicit EncoderThread(Take take);

    /// Calls `fill`, which queues work on `queue` that writes a frame of that format. Waits for a free slot.
    void submit(const Queue& queue, ChosenTags frame, const std::function<void(const video::DeviceFrame&)>& fill);
    /// Waits until all frames have been taken.
    void drain();
    /// Throws what the download or `take` has thrown, if anything. No frame is taken after that.
    void check();

private:
    struct Slot {
        Buffer<std::uint8_t> on_device;
        HostView<std::uint8_t> on_host;
        video::FrameLayout layout;
        Properties properties;
        Event arrival;
    };

    void take_frames(const std::stop_token& stop);

    Take take_;
    std::optional<Queue> queue_;
    std::optional<Queue> downloads_;
    std::array<Slot, 4> slots_;

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::size_t submitted_ = 0;
    std::size_t taken_ = 0;
    std::exception_ptr failure_;
    std::jthread thread_;
};

}  // namespace rondo::ffmpeg

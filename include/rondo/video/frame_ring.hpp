#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "rondo/ring.hpp"
#include "rondo/video/frame_window.hpp"

namespace rondo::video {

/// Keeps the frames of a stream on the device, and gives one FrameWindow for each, in order. One thread uses it at a
/// time.
///
///     FrameRing ring(queue, WindowShape::centred(2));
///     for (HostFrame frame; read(frame = HostFrame(layout, pool.acquire()), time);) {
///         for (const FrameWindow& window : ring.push(frame, time)) median(window, out);
///     }
///     for (const FrameWindow& window : ring.flush()) median(window, out);
///
/// A push gives the windows that are complete: none while the first frames after the present one are awaited, then one.
/// A frame of another size, pixel format, matrix, range or siting starts a new history, and its push first gives the
/// windows left of the old one. A push waits while the device is behind by all the spare slots. One that throws adds no
/// frame.
class RONDO_API FrameRing {
public:
    /// Allocates at the first push, and at each change of format.
    ///
    /// @throws InvalidArgument for a shape of more than `max_window_frames`.
    FrameRing(const Queue& queue, WindowShape shape, RingOptions options = {});

    // No move: a handle is never empty.
    FrameRing(const FrameRing&) = default;
    FrameRing& operator=(const FrameRing&) = default;

    /// Uploads `frame` beside the kernels. It must stay unchanged until `last_push()`; its owners are held that long.
    [[nodiscard]] std::vector<FrameWindow> push(const ConstHostFrame& frame, std::int64_t timestamp = 0);
    /// Copies `frame` on the ring's queue.
    [[nodiscard]] std::vector<FrameWindow> push(const ConstDeviceFrame& frame, std::int64_t timestamp = 0);
    /// Calls `write(slot)`, which queues work on the ring's queue that fills the slot, such as a Chain.
    [[nodiscard]] std::vector<FrameWindow> push_with(const FrameFormat& format, std::int64_t timestamp,
                                                     const std::function<void(const DeviceFrame&)>& write);

    /// Ends the history, and gives the windows of the frames that have had none.
    [[nodiscard]] std::vector<FrameWindow> flush();
    /// Ends the history and drops those frames, as after a seek.
    void clear();

    /// Whether a push of the present format would return without waiting for the device.
    bool can_push() const;
    /// Reached when the source of the latest push has been read.
    Event last_push() const;
    /// The frames that have had no window yet.
    std::size_t pending() const;
    WindowShape shape() const;
    const Queue& queue() const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace rondo::video

#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <tuple>
#include <type_traits>
#include <utility>

#include "rondo/argument.hpp"
#include "rondo/buffer.hpp"
#include "rondo/callback.hpp"
#include "rondo/device.hpp"
#include "rondo/event.hpp"
#include "rondo/extent.hpp"
#include "rondo/host_view.hpp"
#include "rondo/image.hpp"
#include "rondo/kernel.hpp"
#include "rondo/queue_options.hpp"
#include "rondo/range.hpp"
#include "rondo/timing.hpp"

namespace rondo {

template <Element T>
class Binding;

namespace detail {

/// The element type of a contiguous range.
template <class Contiguous>
using ElementOf = typename decltype(std::span(std::declval<Contiguous&>()))::element_type;

template <class T>
concept Writable = !std::is_const_v<T>;

template <class Contiguous>
HostSpan borrowed_span(Contiguous& range) {
    const std::span elements(range);
    return {elements.data(), elements.size(), sizeof(ElementOf<Contiguous>), nullptr};
}

}  // namespace detail

/// Runs work on a device in the order it was queued, and starts it without a further call.
///
/// Work keeps its buffers, images, kernels and the owners of its views alive. A call that is refused throws
/// InvalidArgument and queues nothing. An error in work that was queued is thrown by the next wait or poll.
class RONDO_API Queue {
public:
    explicit Queue(const Device& device, QueueOptions options = {});

    // No move: a handle is never empty.
    Queue(const Queue&) = default;
    Queue& operator=(const Queue&) = default;

    const Device& device() const;

    /// A new queue that runs beside this one, and whose work counts as this one's for `finish` and for errors.
    [[nodiscard]] Queue side_queue() const;

    // Transfers. The host side sets the size: a shorter window uses the front of the buffer, a longer one is refused.

    /// Queues a copy of the window of `from`, which must stay unchanged until the event. Memory that is not pinned is
    /// slower, and the call may block.
    template <detail::Writable T, InputOf<T> From>
    Event upload(const HostView<From>& from, const Buffer<T>& to) const {
        return upload_span(detail::host_span(from), detail::device_span(to));
    }
    /// Queues a copy into the window of `to`, which holds the data from the event on.
    template <detail::Writable T, InputOf<T> From>
    Event download(const Buffer<From>& from, const HostView<T>& to) const {
        return download_span(detail::device_span(from), detail::host_span(to));
    }
    template <class T>
    Event upload(const Binding<T>& binding) const {
        return upload(binding.view(), binding.buffer());
    }
    template <detail::Writable T>
    Event download(const Binding<T>& binding) const {
        return download(binding.buffer(), binding.view());
    }

    /// Uploads any contiguous range, and waits for that.
    template <detail::Writable T, class Contiguous>
        requires InputOf<detail::ElementOf<const Contiguous>, T>
    void write(const Contiguous& from, const Buffer<T>& to) const {
        check_may_wait("Queue::write");
        upload_span(detail::borrowed_span(from), detail::device_span(to)).wait();
    }
    /// Downloads into any contiguous range, and waits for that.
    template <class From, class Contiguous>
        requires std::same_as<detail::ElementOf<Contiguous>, std::remove_const_t<From>>
    void read(const Buffer<From>& from, Contiguous&& to) const {
        check_may_wait("Queue::read");
        download_span(detail::device_span(from), detail::borrowed_span(to)).wait();
    }

    /// Copies all of `from` to the front of `to`. The bytes read and written must not overlap.
    template <detail::Writable T, InputOf<T> From>
    void copy(const Buffer<From>& from, const Buffer<T>& to) const {
        copy_span(detail::device_span(from), detail::device_span(to));
    }
    template <detail::Writable T>
    void fill(const Buffer<T>& buffer, const std::type_identity_t<T>& value) const {
        fill_span(detail::device_span(buffer), &value);
    }

    // Pitched transfers. `region` counts elements, rows and slices from the start of each side; the bytes between its
    // rows are not touched, and its last row needs no padding.

    template <detail::Writable T, InputOf<T> From>
    Event upload(const HostView<From>& from, const Buffer<T>& to, const Extent& region, Pitch from_pitch,
                 Pitch to_pitch) const {
        return upload_region(detail::host_span(from), detail::device_span(to), region, from_pitch, to_pitch);
    }
    template <detail::Writable T, InputOf<T> From>
    Event download(const Buffer<From>& from, const HostView<T>& to, const Extent& region, Pitch from_pitch,
                   Pitch to_pitch) const {
        return download_region(detail::device_span(from), detail::host_span(to), region, from_pitch, to_pitch);
    }
    template <detail::Writable T, InputOf<T> From>
    void copy(const Buffer<From>& from, const Buffer<T>& to, const Extent& region, Pitch from_pitch,
              Pitch to_pitch) const {
        copy_region(detail::device_span(from), detail::device_span(to), region, from_pitch, to_pitch);
    }

    // Images move whole, as the bytes of their texels. The other side must be long enough, and may have any type.

    template <class From>
    Event upload(const HostView<From>& from, const Image& to, Pitch from_pitch = {}) const {
        return upload_image(detail::host_span(from), to, from_pitch);
    }
    template <detail::Writable T>
    Event download(const Image& from, const HostView<T>& to, Pitch to_pitch = {}) const {
        return download_image(from, detail::host_span(to), to_pitch);
    }
    template <class Contiguous>
        requires Element<detail::ElementOf<const Contiguous>>
    void write(const Contiguous& from, const Image& to) const {
        check_may_wait("Queue::write");
        upload_image(detail::borrowed_span(from), to, {}).wait();
    }
    template <class Contiguous>
        requires Element<detail::ElementOf<Contiguous>> && detail::Writable<detail::ElementOf<Contiguous>>
    void read(const Image& from, Contiguous&& to) const {
        check_may_wait("Queue::read");
        download_image(from, detail::borrowed_span(to), {}).wait();
    }
    template <class From>
    void copy(const Buffer<From>& from, const Image& to) const {
        copy_to_image(detail::device_span(from), to);
    }
    template <detail::Writable T>
    void copy(const Image& from, const Buffer<T>& to) const {
        copy_from_image(from, detail::device_span(to));
    }

    /// Queues `kernel` over `range`. The arguments are checked against its signature: see Argument.
    template <std::convertible_to<Argument>... Arguments>
    void launch(const Kernel& kernel, const Range& range, const Arguments&... arguments) const {
        const std::array<Argument, sizeof...(Arguments)> list{Argument(detail::for_one_call(arguments))...};
        launch(kernel, range, std::span<const Argument>(list));
    }
    void launch(const Kernel& kernel, const Range& range, std::span<const Argument> arguments) const;

    /// Leases working memory for work on this queue, not initialised. When the last copy or slice of the buffer is
    /// dropped, the next lease may take the same memory: the queue's order keeps the two apart.
    template <Element T = std::byte>
    [[nodiscard]] Buffer<T> scratch(std::size_t count) const {
        return detail::buffer_over<T>(lease(count, sizeof(T)));
    }

    /// The point after all that is queued so far, on the native queue too. From its first timed mark on, a queue also
    /// times its transfers, which slows small ones.
    Event mark(Timing timing = Timing::on) const;
    /// Holds later work back until `event`. The host waits only for an event of another device.
    void wait(const Event& event) const;
    /// Waits for all work and callbacks queued so far, on side queues too. Their owners are released by then.
    void finish() const;

    /// Runs `callback` on a thread of the queue's, after the work so far and the callbacks before it. Later work does
    /// not wait for it. It may queue work and drop any handle, but not wait for this queue. What it throws is an error
    /// of the queue. If the device has failed, it is dropped without being run.
    void on_done(Callback callback) const;
    /// Runs `check` after the work so far, and before any wait for that work returns, so that the wait throws what it
    /// throws. It may run on any thread, and must be brief and not block.
    void verify(Callback check) const;
    /// Keeps copies of `handles` until the work so far has ended; for work put on the native queue.
    template <class... Handles>
    void keep(const Handles&... handles) const {
        keep_object(std::make_shared<const std::tuple<Handles...>>(handles...));
    }

    friend bool operator==(const Queue&, const Queue&) = default;

private:
    friend detail::Access;
    using HostSpan = detail::HostSpan;
    using DeviceSpan = detail::DeviceSpan;

    explicit Queue(std::shared_ptr<detail::QueueState> state) : state_(std::move(state)) {}

    Event upload_span(HostSpan from, const DeviceSpan& to) const;
    Event download_span(const DeviceSpan& from, HostSpan to) const;
    void copy_span(const DeviceSpan& from, const DeviceSpan& to) const;
    void fill_span(const DeviceSpan& buffer, const void* value) const;
    Event upload_region(HostSpan from, const DeviceSpan& to, const Extent& region, Pitch from_pitch,
                        Pitch to_pitch) const;
    Event download_region(const DeviceSpan& from, HostSpan to, const Extent& region, Pitch from_pitch,
                          Pitch to_pitch) const;
    void copy_region(const DeviceSpan& from, const DeviceSpan& to, const Extent& region, Pitch from_pitch,
                     Pitch to_pitch) const;
    Event upload_image(const HostSpan& from, const Image& to, Pitch pitch) const;
    Event download_image(const Image& from, const HostSpan& to, Pitch pitch) const;
    void copy_to_image(const DeviceSpan& from, const Image& to) const;
    void copy_from_image(const Image& from, const DeviceSpan& to) const;
    DeviceSpan lease(std::size_t count, std::size_t element_size) const;
    void keep_object(std::shared_ptr<const void> object) const;
    void check_may_wait(const char* action) const;

    std::shared_ptr<detail::QueueState> state_;
};

}  // namespace rondo

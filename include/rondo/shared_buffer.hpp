#pragma once

#include <cstddef>
#include <utility>

#include "rondo/advice.hpp"
#include "rondo/buffer.hpp"
#include "rondo/host_view.hpp"
#include "rondo/queue.hpp"

namespace rondo {

namespace detail {
RONDO_API DeviceSpan allocate_shared(const Device& device, std::size_t count, std::size_t element_size);
RONDO_API HostSpan map_shared(const Queue& queue, const DeviceSpan& span);
RONDO_API void advise(const DeviceSpan& span, const Advice& advice);
RONDO_API void prefetch(const Queue& queue, const DeviceSpan& span, Location to);
RONDO_API void attach(const Queue& queue, const DeviceSpan& span);
RONDO_API SharedAttributes attributes_of(const DeviceSpan& span);
}  // namespace detail

/// A Buffer that the host can use in place: managed memory on CUDA, shared virtual memory on OpenCL.
///
/// The hints (`advise`, `prefetch`, `attach`, `attributes`) throw Unsupported without DeviceInfo::has_memory_hints.
template <Element T>
class SharedBuffer : public Buffer<T> {
public:
    SharedBuffer() = default;
    /// @throws Unsupported without DeviceInfo::has_shared_buffers.
    /// @throws OutOfMemory for more than the device has free.
    SharedBuffer(const Device& device, std::size_t count)
        : Buffer<T>(detail::buffer_over<T>(detail::allocate_shared(device, count, sizeof(T)))) {}

    /// Waits for the work on `queue`, and gives the elements to the host until the last copy of the view is dropped.
    /// Until then, queueing work on the buffer is InvalidArgument.
    [[nodiscard]] HostView<T> map(const Queue& queue) const {
        detail::HostSpan mapped = detail::map_shared(queue, span());
        return HostView<T>::wrap(static_cast<T*>(const_cast<void*>(mapped.data)), mapped.size, std::move(mapped.owner));
    }

    /// Replaces all earlier advice.
    void advise(const Advice& advice) const { detail::advise(span(), advice); }
    /// Queues a move of the pages.
    void prefetch(const Queue& queue, Location to) const { detail::prefetch(queue, span(), to); }
    /// Queues a promise that, from there on, only `queue` uses the buffer on the device.
    void attach(const Queue& queue) const { detail::attach(queue, span()); }
    SharedAttributes attributes() const { return detail::attributes_of(span()); }

private:
    const detail::DeviceSpan& span() const { return detail::device_span<T>(*this); }
};

}  // namespace rondo

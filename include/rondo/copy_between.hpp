#pragma once

#include "rondo/queue.hpp"

namespace rondo {

namespace detail {
RONDO_API void copy_between(const Queue& from_queue, const DeviceSpan& from, const Queue& to_queue,
                            const DeviceSpan& to);
}

/// Copies all of `from` to the front of `to`, on any two devices, of one back end or of two. The copy follows the work
/// on both queues, and has ended on return. Between devices it passes through pinned host memory, a piece at a time.
template <detail::Writable T, InputOf<T> From>
void copy_between(const Queue& from_queue, const Buffer<From>& from, const Queue& to_queue, const Buffer<T>& to) {
    detail::copy_between(from_queue, detail::device_span(from), to_queue, detail::device_span(to));
}

}  // namespace rondo

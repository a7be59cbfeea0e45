#pragma once

#include <string_view>

#include "rondo/queue.hpp"

namespace rondo::library {

void check_span(std::string_view action, const Queue& queue, const char* role, const detail::DeviceSpan& span);

/// @throws InvalidArgument, naming `action` and `role` ("the input"), for a buffer that the queue cannot use.
template <class T>
void check_device(std::string_view action, const Queue& queue, const char* role, const Buffer<T>& buffer) {
    if (!buffer.empty()) check_span(action, queue, role, detail::device_span(buffer));
}

/// @throws InvalidArgument where a wait for `queue` would be refused, so that a call can fail before it changes data.
void check_may_wait(const char* action, const Queue& queue);

}  // namespace rondo::library

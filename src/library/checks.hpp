#pragma once

#include <string_view>

#include "core/refuse.hpp"
#include "rondo/queue.hpp"

namespace rondo::library {

/// @throws InvalidArgument, naming `action` and `role` ("the input"), for a buffer of another device than the queue's.
template <class T>
void check_device(std::string_view action, const Queue& queue, const char* role, const Buffer<T>& buffer) {
    if (buffer.empty() || buffer.device() == queue.device()) return;
    const DeviceInfo& own = buffer.device().info();
    const DeviceInfo& queues = queue.device().info();
    detail::refuse("{}: {} is on device {} ({}), but the queue on another device, {} ({}); move it with copy_between",
                   action, role, own.index, own.name, queues.index, queues.name);
}

}  // namespace rondo::library

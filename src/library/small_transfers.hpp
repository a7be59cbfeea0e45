#pragma once

// Results and tables go through pinned slots: a transfer of other memory costs NVIDIA's OpenCL tens of microseconds
// more.

#include <cstddef>
#include <span>

#include "rondo/queue.hpp"

namespace rondo::library {

/// Waits for the result of a call, and copies it to `to`.
void read_result(const Queue& queue, const Buffer<const std::byte>& result, void* to);

template <class T, class Contiguous>
void read_into(const Queue& queue, const Buffer<T>& result, Contiguous& to) {
    read_result(queue, result.slice(0, to.size()).template as<std::byte>(), to.data());
}

/// Queues the upload of a copy of `table`. Unlike `write`, it does not wait for the work before.
Event upload_copy(const Queue& queue, std::span<const std::byte> table, const Buffer<std::byte>& to);

template <class T>
Event upload_copy(const Queue& queue, std::type_identity_t<std::span<const T>> table, const Buffer<T>& to) {
    return upload_copy(queue, std::as_bytes(table), to.template as<std::byte>());
}

}  // namespace rondo::library

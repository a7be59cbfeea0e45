#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "rondo/queue.hpp"

namespace rondo::lz4 {

/// Queues the upload of `values`, and keeps them for it. Unlike `write`, it does not wait for the work before.
template <class T>
void upload_later(const Queue& queue, std::vector<T> values, const Buffer<T>& to) {
    const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
    queue.upload(HostView<const T>::wrap(owner->data(), owner->size(), owner), to);
}

}  // namespace rondo::lz4

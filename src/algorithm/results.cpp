#include "algorithm/results.hpp"

#include <span>

namespace rondo::algorithm {

void read_result(const Queue& queue, const Buffer<const std::byte>& result, void* to) {
    queue.read(result, std::span(static_cast<std::byte*>(to), result.size()));
}

}  // namespace rondo::algorithm

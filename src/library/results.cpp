#include "library/results.hpp"

#include <cstring>
#include <span>

#include "core/report_slots.hpp"

namespace rondo::library {

void read_result(const Queue& queue, const Buffer<const std::byte>& result, void* to) {
    if (result.size() > detail::report_slot_bytes) {
        queue.read(result, std::span(static_cast<std::byte*>(to), result.size()));
        return;
    }
    const HostView<std::byte> slot = detail::take_report_slot(queue.device()).slice(0, result.size());
    queue.download(result, slot).wait();
    std::memcpy(to, slot.data(), result.size());
}

}  // namespace rondo::library

#include "library/small_transfers.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "core/report_slots.hpp"

namespace rondo::library {

void read_result(const Queue& queue, const Buffer<const std::byte>& result, void* to) {
    if (result.size() > detail::largest_report_slot) {
        queue.read(result, std::span(static_cast<std::byte*>(to), result.size()));
        return;
    }
    const HostView<std::byte> slot = detail::take_report_slot(queue.device(), result.size());
    queue.download(result, slot).wait();
    std::memcpy(to, slot.data(), result.size());
}

Event upload_copy(const Queue& queue, std::span<const std::byte> table, const Buffer<std::byte>& to) {
    if (table.size() > detail::largest_report_slot) {
        const auto copy = std::make_shared<const std::vector<std::byte>>(table.begin(), table.end());
        return queue.upload(HostView<const std::byte>::wrap(copy->data(), copy->size(), copy), to);
    }
    const HostView<std::byte> slot = detail::take_report_slot(queue.device(), table.size());
    std::ranges::copy(table, slot.begin());
    return queue.upload(slot, to);
}

}  // namespace rondo::library

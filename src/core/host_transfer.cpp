#include "core/host_transfer.hpp"

#include <utility>

#include "core/access.hpp"

namespace rondo::detail {

HostTransfer::HostTransfer(QueueState& queue, Direction direction, HostSpan host, const backend::Box& box,
                           const Layout& layout)
    : queue_(queue),
      direction_(direction),
      data_(static_cast<std::byte*>(const_cast<void*>(host.data))),
      owner_(std::move(host.owner)),
      box_(box),
      layout_(layout),
      pins_(queue.device_state().pins(), host.data, layout.reach) {}

Event HostTransfer::conclude(Event event) {
    const std::size_t bytes = box_.row_bytes * box_.rows * box_.slices;
    std::size_t pageable = 0;
    if (cuts().empty()) {
        pageable = pins_.pageable(0, bytes);
    } else {
        for (std::size_t row = 0; row < box_.rows * box_.slices; ++row) {
            pageable += pins_.pageable(layout_.offset(row % box_.rows, row / box_.rows), box_.row_bytes);
        }
    }
    DeviceState& device = queue_.device_state();
    device.count(direction_ == Direction::upload ? &Counters::uploaded_bytes : &Counters::downloaded_bytes, bytes);
    device.count(&Counters::pageable_bytes, pageable);
    pins_.lasts_until(&queue_, Access::state(event)->marker);
    return event;
}

}  // namespace rondo::detail

#include "core/report_slots.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/access.hpp"
#include "core/device_state.hpp"
#include "core/memory.hpp"
#include "core/refuse.hpp"

namespace rondo::detail {
namespace {

constexpr std::size_t smallest_report_slot = 256;
constexpr std::size_t smallest_report_block = std::size_t{1} << 20;

}  // namespace

HostView<std::byte> take_report_slot(const Device& device, std::size_t bytes) {
    const std::shared_ptr<DeviceState>& state = Access::state(device);
    const std::size_t size = std::bit_ceil(std::max(bytes, smallest_report_slot));
    std::byte* const slot = state->report_slots.take(*state, size);
    return HostView<std::byte>::wrap(
        slot, bytes, {slot, [state, size](std::byte* used) { state->report_slots.give_back(used, size); }});
}

Buffer<std::byte> slot_for_kernels(const Device& device, const HostView<std::byte>& slot) {
    const std::shared_ptr<DeviceState>& state = Access::state(device);
    std::unique_ptr<backend::Memory> memory = state->context().memory_over_host(slot.data());
    if (!memory) return {};
    return buffer_over<std::byte>(
        {std::make_shared<Memory>(state, std::move(memory), 0, slot.owner()), 0, slot.size(), 1});
}

std::byte* ReportSlots::take(DeviceState& device, std::size_t bytes) {
    backend::Context& context = device.context();
    std::unique_lock lock(mutex_);
    Slots& own = slots_[bytes];
    if (!own.free.empty()) {
        std::byte* const slot = own.free.back();
        own.free.pop_back();
        return slot;
    }
    if (unused_.size() < bytes) {
        lock.unlock();
        const std::size_t block_bytes = std::max(bytes, smallest_report_block);
        auto block = process::own(context.allocate_host(block_bytes));
        if (!block) {
            refuse<OutOfMemory>("{} bytes of pinned memory for results cannot be had for {}; drop pinned memory",
                                block_bytes, describe(device.info));
        }
        device.count(&Counters::host_allocations);
        auto* const first = static_cast<std::byte*>(block->data);
        device.pins().add_allocation(first, block_bytes);
        lock.lock();
        blocks_.push_back(std::move(block));
        unused_ = {first, block_bytes};
    }
    own.free.reserve(std::bit_ceil(++own.count));  // so that giving back cannot fail
    return std::exchange(unused_, unused_.subspan(bytes)).data();
}

void ReportSlots::give_back(std::byte* slot, std::size_t bytes) {
    if (process::forked()) return;
    const std::lock_guard lock(mutex_);
    slots_[bytes].free.push_back(slot);
}

void ReportSlots::clear(DeviceState& device) {
    for (const auto& block : blocks_) device.pins().remove_allocation(block->data);
    blocks_.clear();
    slots_.clear();
    unused_ = {};
}

}  // namespace rondo::detail

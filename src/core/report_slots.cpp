#include "core/report_slots.hpp"

#include <utility>

#include "core/access.hpp"
#include "core/device_state.hpp"
#include "core/memory.hpp"
#include "core/refuse.hpp"

namespace rondo::detail {
namespace {

constexpr std::size_t report_slots_per_block = 512;
constexpr std::size_t report_block_bytes = report_slots_per_block * report_slot_bytes;

}  // namespace

HostView<std::byte> take_report_slot(const Device& device) {
    const std::shared_ptr<DeviceState>& state = Access::state(device);
    std::byte* const slot = state->report_slots.take(*state);
    return HostView<std::byte>::wrap(slot, report_slot_bytes,
                                     {slot, [state](std::byte* used) { state->report_slots.give_back(used); }});
}

Buffer<std::byte> slot_for_kernels(const Device& device, const HostView<std::byte>& slot) {
    const std::shared_ptr<DeviceState>& state = Access::state(device);
    std::unique_ptr<backend::Memory> memory = state->context().memory_over_host(slot.data());
    if (!memory) return {};
    return buffer_over<std::byte>(
        {std::make_shared<Memory>(state, std::move(memory), 0, slot.owner()), 0, slot.size(), 1});
}

std::byte* ReportSlots::take(DeviceState& device) {
    backend::Context& context = device.context();
    std::unique_lock lock(mutex_);
    if (free_.empty()) {
        lock.unlock();
        auto block = process::own(context.allocate_host(report_block_bytes));
        if (!block) {
            refuse<OutOfMemory>("{} bytes of pinned memory for results cannot be had for {}; drop pinned memory",
                                report_block_bytes, describe(device.info));
        }
        device.count(&Counters::host_allocations);
        auto* const first = static_cast<std::byte*>(block->data);
        device.pins().add_allocation(first, report_block_bytes);
        lock.lock();
        blocks_.push_back(std::move(block));
        free_.reserve(blocks_.size() * report_slots_per_block);  // so that giving back cannot fail
        for (std::size_t i = 0; i < report_slots_per_block; ++i) free_.push_back(first + i * report_slot_bytes);
    }
    std::byte* const slot = free_.back();
    free_.pop_back();
    return slot;
}

void ReportSlots::give_back(std::byte* slot) {
    if (process::forked()) return;
    const std::lock_guard lock(mutex_);
    free_.push_back(slot);
}

void ReportSlots::clear(DeviceState& device) {
    for (const auto& block : blocks_) device.pins().remove_allocation(block->data);
    blocks_.clear();
    free_.clear();
}

}  // namespace rondo::detail

#include "core/pinned_slots.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "common/refuse.hpp"
#include "core/device_state.hpp"
#include "rondo/library/small_transfers.hpp"

namespace rondo::detail {
namespace {

constexpr std::size_t pinned_block_bytes = library::largest_pinned_slot;

}  // namespace

std::byte* PinnedSlots::take(DeviceState& device, std::size_t bytes) {
    backend::Context& context = device.context();
    std::unique_lock lock(mutex_);
    Slots& own = slots_[bytes];
    if (!own.free.empty()) {
        std::byte* const slot = own.free.back();
        own.free.pop_back();
        return slot;
    }
    std::span<std::byte> whole_block;  // A slot of that size leaves the rest of the last block for smaller ones.
    std::span<std::byte>& room = bytes == pinned_block_bytes ? whole_block : unused_;
    if (room.size() < bytes) {
        lock.unlock();
        auto block = process::own(context.allocate_host(pinned_block_bytes));
        if (!block) {
            refuse<OutOfMemory>("{} bytes of pinned memory for results cannot be had for {}; drop pinned memory",
                                pinned_block_bytes, describe(device.info));
        }
        device.count(&Counters::host_allocations);
        auto* const first = static_cast<std::byte*>(block->data);
        device.pins().add_allocation(first, pinned_block_bytes);
        lock.lock();
        blocks_.push_back(std::move(block));
        room = {first, pinned_block_bytes};
    }
    own.free.reserve(std::bit_ceil(++own.count));  // so that giving back cannot fail
    return std::exchange(room, room.subspan(bytes)).data();
}

void PinnedSlots::give_back(std::byte* slot, std::size_t bytes) {
    if (process::forked()) return;
    const std::lock_guard lock(mutex_);
    slots_[bytes].free.push_back(slot);
}

bool PinnedSlots::holds(std::span<const std::byte> memory) {
    const std::lock_guard lock(mutex_);
    return std::ranges::any_of(blocks_, [&](const auto& block) {
        const auto offset =
            reinterpret_cast<std::uintptr_t>(memory.data()) - reinterpret_cast<std::uintptr_t>(block->data);
        return offset < pinned_block_bytes && memory.size() <= pinned_block_bytes - offset;
    });
}

void PinnedSlots::trim(DeviceState& device) {
    const std::lock_guard lock(mutex_);
    Slots& whole = slots_[pinned_block_bytes];
    for (; !whole.free.empty(); whole.free.pop_back(), --whole.count) {
        const auto block =
            std::ranges::find_if(blocks_, [&](const auto& other) { return other->data == whole.free.back(); });
        device.pins().remove_allocation((*block)->data);
        device.releaser.release(std::unique_ptr<backend::HostMemory>(block->release()), 0, pinned_block_bytes);
        blocks_.erase(block);
    }
}

void PinnedSlots::clear(DeviceState& device) {
    for (const auto& block : blocks_) device.pins().remove_allocation(block->data);
    blocks_.clear();
    slots_.clear();
    unused_ = {};
}

}  // namespace rondo::detail

#include "core/memory.hpp"

#include <bit>
#include <utility>

#include "common/access.hpp"
#include "common/refuse.hpp"
#include "core/queue_state.hpp"
#include "core/registry.hpp"
#include "rondo/buffer.hpp"

namespace rondo::detail {
namespace {

/// The alignment of the widest OpenCL C type, which every allocation has.
constexpr std::uint64_t allocation_alignment = 128;

bool try_obtain(DeviceState& device, std::size_t bytes, const std::function<bool()>& attempt) {
    if (!device.reserve(bytes)) return false;
    try {
        if (attempt()) return true;
    } catch (...) {
        device.unreserve(bytes);
        throw;
    }
    device.unreserve(bytes);
    return false;
}

bool has_bytes(const DeviceSpan& span) {
    return span.memory && span.memory->native() != nullptr;
}

std::uint64_t address_of(const DeviceSpan& span) {
    return has_bytes(span) ? span.memory->native()->address + span.offset : 0;
}

bool same_space(const DeviceSpan& a, const DeviceSpan& b) {
    return has_bytes(a) && has_bytes(b) && a.memory->native()->space == b.memory->native()->space;
}

}  // namespace

Memory::Memory(std::shared_ptr<DeviceState> home, std::unique_ptr<backend::Memory> allocation, std::size_t reserved,
               std::shared_ptr<const void> owner)
    : device(std::move(home)), native_(std::move(allocation)), reserved_(reserved), owner_(std::move(owner)) {}

Memory::~Memory() {
    device->release_memory(std::move(native_), reserved_);
}

void Memory::note_unmap(std::shared_ptr<const backend::Marker> end) {
    const std::lock_guard lock(unmap_mutex_);
    unmap_ = std::move(end);
    may_be_unmapping_ = unmap_ != nullptr;
}

std::shared_ptr<const backend::Marker> Memory::unfinished_unmap() {
    const std::lock_guard lock(unmap_mutex_);
    if (unmap_ && unmap_->reached()) unmap_.reset();
    may_be_unmapping_ = unmap_ != nullptr;
    return unmap_;
}

void free_what_is_unused(DeviceState& device) {
    for (const auto& queue : QueueState::all_of(device)) {
        queue->scratch().trim();
        queue->settle_if_busy();
    }
    device.pinned_slots.trim(device);
    device.releaser.flush();
}

void obtain_device_memory(DeviceState& device, const char* action, std::size_t bytes,
                          const std::function<bool()>& attempt) {
    device.check_usable();
    const trace::HostSlice slice([&] { return trace::Label{"allocation", action, bytes}; });
    if (bytes > device.info.max_allocation) {
        refuse<OutOfMemory>("{}: {} bytes were asked for, but the largest allocation on {} is {}; split the data",
                            action, bytes, describe(device.info), device.info.max_allocation);
    }
    if (!try_obtain(device, bytes, attempt)) {
        // The same card may be open under the other back end too.
        for (const auto& other : open_devices()) {
            if (other->info.name == device.info.name) free_what_is_unused(*other);
        }
        if (!try_obtain(device, bytes, attempt)) {
            refuse<OutOfMemory>("{}: {} bytes were asked for, but {} has {} free of {}; drop buffers, or ask for less",
                                action, bytes, describe(device.info), device.free_memory(), device.info.total_memory);
        }
    }
    device.count(&Counters::device_allocations);
}

std::shared_ptr<Memory> allocate_memory(const std::shared_ptr<DeviceState>& device, const char* action,
                                        std::size_t bytes) {
    std::unique_ptr<backend::Memory> native;
    if (bytes != 0) {
        obtain_device_memory(*device, action, bytes,
                             [&] { return (native = device->context().allocate(bytes)) != nullptr; });
    }
    return std::make_shared<Memory>(device, std::move(native), bytes);
}

std::string why_unusable(const DeviceSpan& span, const DeviceState& device, std::string_view role) {
    if (span.memory->device.get() != &device) {
        return fmt::format("{} belongs to {}, not to the queue's device, {}; move the data with copy_between", role,
                           describe(span.memory->device->info), describe(device.info));
    }
    return fmt::format("{} is mapped for the host; drop the view that map gave first", role);
}

void check_usable(const char* action, const DeviceSpan& span, const DeviceState& device) {
    if (!is_usable(span, device)) refuse("{}: {}", action, why_unusable(span, device));
}

DeviceSpan allocate(const Device& device, std::size_t count, std::size_t element_size) {
    const std::size_t bytes = checked_bytes("Buffer", count, element_size);
    return {allocate_memory(Access::state(device), "Buffer", bytes), 0, count, element_size};
}

Device device_of(const DeviceSpan& span) {
    if (!span.memory) refuse("Buffer::device: this buffer is empty and was made without a device");
    return Access::make<Device>(span.memory->device);
}

std::size_t alignment_of(const DeviceSpan& span) {
    return std::size_t{1} << std::countr_zero(address_of(span) | allocation_alignment);
}

bool same_memory(const DeviceSpan& a, const DeviceSpan& b) {
    return a.size == b.size && (a.memory == b.memory || same_space(a, b)) && address_of(a) == address_of(b);
}

bool overlap(const DeviceSpan& a, const DeviceSpan& b) {
    return a.size != 0 && b.size != 0 && same_space(a, b) && address_of(a) < address_of(b) + b.bytes() &&
           address_of(b) < address_of(a) + a.bytes();
}

}  // namespace rondo::detail

#include "algorithm/fault_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <list>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "algorithm/integer_types.hpp"
#include "rondo/error.hpp"
#include "rondo/host_memory.hpp"

#if RONDO_HAS_CUDA
#include "rondo/cuda.hpp"
#endif

namespace rondo::algorithm {

struct FaultSlot {
    HostView<Fault> host;
    Buffer<Fault> mapped;  ///< The same memory for kernels, or empty.
};

namespace {

/// CUDA's kernels can write to pinned memory, which saves a download after every call.
Buffer<Fault> map_faults([[maybe_unused]] const Device& device, [[maybe_unused]] const HostView<Fault>& block) {
#if RONDO_HAS_CUDA
    if (device.info().backend == Backend::cuda) return cuda::wrap_memory(device, block.data(), block.size());
#endif
    return {};
}

/// Pinned room for the reports on their way from one device. It grows by many at a time, since pinning is slow and a
/// program may queue any number of calls before it waits.
class FaultSlots {
public:
    explicit FaultSlots(const Device& device) : device_(device) {}

    static FaultSlots& of(const Device& device) {
        struct All {
            std::mutex mutex;
            std::list<FaultSlots> slots;
        };
        static All& all = *new All;  // Never destroyed, as devices are not.
        const std::scoped_lock lock(all.mutex);
        const auto is_for_device = [&](const FaultSlots& slots) { return slots.device_ == device; };
        const auto found = std::find_if(all.slots.begin(), all.slots.end(), is_for_device);
        return found != all.slots.end() ? *found : all.slots.emplace_back(device);
    }

    /// The slot is free again when the last copy of the pointer is gone.
    std::shared_ptr<const FaultSlot> take() {
        std::unique_lock lock(mutex_);
        if (free_.empty()) {
            lock.unlock();
            const HostView<Fault> block = allocate_host<Fault>(device_, slots_per_block);
            const Buffer<Fault> mapped = map_faults(device_, block);
            lock.lock();
            for (std::size_t i = 0; i < slots_per_block; ++i) {
                all_.push_back({block.slice(i, 1), mapped.empty() ? mapped : mapped.slice(i, 1)});
                free_.push_back(&all_.back());
            }
        }
        const FaultSlot* slot = free_.back();
        free_.pop_back();
        lock.unlock();
        return {slot, [this](const FaultSlot* returned) {
                    const std::scoped_lock returning(mutex_);
                    free_.push_back(returned);
                }};
    }

private:
    static constexpr std::size_t slots_per_block = 1024;

    Device device_;
    std::mutex mutex_;
    std::list<FaultSlot> all_;
    std::vector<const FaultSlot*> free_;
};

std::string index_text(std::uint64_t value, const ElementType& type) {
    return is_signed_integer(type) ? fmt::to_string(static_cast<std::int64_t>(value)) : fmt::to_string(value);
}

std::string describe_fault(const Fault& fault, const FaultSubject& subject) {
    if (fault.kind == Fault::Kind::column_range) {
        return fmt::format("{}: column_indices[{}] is {}, but must be at least 0 and less than the {} columns",
                           subject.action, fault.index, index_text(fault.value, *subject.column), fault.bound);
    }
    const std::string found = fmt::format("{}: {}[{}] is {}", subject.action, subject.offsets_name, fault.index,
                                          index_text(fault.value, *subject.offset));
    if (fault.kind == Fault::Kind::offset_range) {
        return fmt::format("{}, but must be from 0 to {} to lie within the {}", found, fault.bound, subject.items_name);
    }
    return fmt::format("{}, but the one before it is {}; offsets must not fall", found, fault.bound);
}

}  // namespace

FaultChannel::FaultChannel(const Device& device) : slot_(FaultSlots::of(device).take()) {
    slot_->host[0] = {};
}

Argument FaultChannel::mirror() const {
    return slot_->mapped.empty() ? Argument(nullptr) : Argument(slot_->mapped.as<std::byte>());
}

void FaultChannel::verify(const Queue& queue, const Buffer<const std::byte>& report,
                          const FaultSubject& subject) const {
    if (slot_->mapped.empty()) queue.download(report.as<Fault>(), slot_->host);
    queue.verify([slot = slot_, subject] {
        const Fault fault = slot->host[0];
        if (fault.kind != Fault::Kind::none) throw InvalidArgument(describe_fault(fault, subject));
    });
}

}  // namespace rondo::algorithm

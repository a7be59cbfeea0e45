#include "algorithm/results.hpp"

#include <cstring>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "rondo/host_pool.hpp"

namespace rondo::algorithm {

namespace {

constexpr std::size_t result_slot_bytes = 256;

/// Pinned memory for the results of each device. It is never freed, as devices are never closed.
class ResultSlots {
public:
    static HostView<std::byte> acquire(const Device& device) {
        static auto* const slots = new ResultSlots;
        return slots->pool_of(device).acquire();
    }

private:
    HostPool<std::byte> pool_of(const Device& device) {
        const std::lock_guard lock(mutex_);
        for (const auto& [owner, pool] : pools_) {
            if (owner == device) return pool;
        }
        return pools_.emplace_back(device, HostPool<std::byte>(device, result_slot_bytes, {.reserve = 1})).second;
    }

    std::mutex mutex_;
    std::vector<std::pair<Device, HostPool<std::byte>>> pools_;
};

}  // namespace

void read_result(const Queue& queue, const Buffer<const std::byte>& result, void* to) {
    if (result.size() > result_slot_bytes) {
        queue.read(result, std::span(static_cast<std::byte*>(to), result.size()));
        return;
    }
    const HostView<std::byte> slot = ResultSlots::acquire(queue.device()).slice(0, result.size());
    queue.download(result, slot).wait();
    std::memcpy(to, slot.data(), result.size());
}

}  // namespace rondo::algorithm

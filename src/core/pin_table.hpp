#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "backends/backend.hpp"
#include "rondo/detail/handles.hpp"

namespace rondo::detail {

/// Knows which host memory is pinned: Rondo's own allocations, and the program's memory under `pin`.
///
/// A driver locks each byte once, so overlapping pins share disjoint, counted regions. No call holds the table's lock
/// while it waits for a driver.
class PinTable {
public:
    struct Region;
    using Regions = std::vector<std::shared_ptr<Region>>;

    /// The pins under one transfer, which cannot be undone while it is being queued.
    class Use {
    public:
        Use(PinTable& table, const void* data, std::size_t bytes);
        Use(const Use&) = delete;
        Use& operator=(const Use&) = delete;
        ~Use();

        /// The offsets at which a region starts or ends inside the transfer. CUDA refuses a copy across one.
        const std::vector<std::size_t>& cuts() const { return cuts_; }
        /// The bytes of [offset, offset + bytes) that are not pinned.
        std::size_t pageable(std::size_t offset, std::size_t bytes) const;
        /// The regions stay locked until `end`, which replaces the earlier transfers of `queue`.
        void lasts_until(const void* queue, const std::shared_ptr<const backend::Marker>& end);

    private:
        PinTable& table_;
        std::uintptr_t begin_;
        bool is_allocation_ = false;
        Regions regions_;
        std::vector<std::size_t> cuts_;
    };

    void add_allocation(const void* data, std::size_t bytes);
    void remove_allocation(const void* data);

    /// Locks what is not yet locked of `memory`, and counts a pin on each region that it meets. Nothing if the driver
    /// cannot lock it.
    std::optional<Regions> pin(backend::Context& context, const HostSpan& memory);
    /// Where this was a region's last pin, waits for its transfers and unlocks it.
    void unpin(const Regions& regions);

private:
    bool within_allocation(std::uintptr_t begin, std::uintptr_t end) const;
    /// The regions that meet [begin, end), once none of them is being locked or unlocked.
    Regions settled_regions(std::unique_lock<std::mutex>& lock, std::uintptr_t begin, std::uintptr_t end);
    static void unlock_region(Region& region);

    std::mutex mutex_;
    std::condition_variable changed_;
    std::map<std::uintptr_t, std::uintptr_t> allocations_;       ///< End by start.
    std::map<std::uintptr_t, std::shared_ptr<Region>> regions_;  ///< By end.
};

}  // namespace rondo::detail

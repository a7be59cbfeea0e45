#include "core/pin_table.hpp"

#include <algorithm>
#include <iterator>

#include "core/process.hpp"
#include "rondo/error.hpp"

namespace rondo::detail {

struct PinTable::Region {
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    std::shared_ptr<const void> owner;
    std::size_t pins = 1;
    std::size_t uses = 0;
    bool changing = true;  ///< Being locked or unlocked.
    process::Owned<backend::Object> lock;
    std::map<const void*, std::shared_ptr<const backend::Marker>> last_transfers;  ///< By queue.
};

PinTable::Use::Use(PinTable& table, const void* data, std::size_t bytes)
    : table_(table), begin_(reinterpret_cast<std::uintptr_t>(data)) {
    const std::uintptr_t end = begin_ + bytes;
    std::unique_lock lock(table.mutex_);
    is_allocation_ = table.within_allocation(begin_, end);
    if (is_allocation_) return;
    regions_ = table.settled_regions(lock, begin_, end);
    for (const auto& region : regions_) {
        for (const std::uintptr_t edge : {region->begin, region->end}) {
            const bool is_known = !cuts_.empty() && cuts_.back() == edge - begin_;
            if (edge > begin_ && edge < end && !is_known) cuts_.push_back(edge - begin_);
        }
    }
    for (const auto& region : regions_) ++region->uses;
}

PinTable::Use::~Use() {
    if (regions_.empty()) return;
    const std::lock_guard lock(table_.mutex_);
    for (const auto& region : regions_) --region->uses;
    table_.changed_.notify_all();
}

std::size_t PinTable::Use::pageable(std::size_t offset, std::size_t bytes) const {
    if (is_allocation_) return 0;
    const std::uintptr_t begin = begin_ + offset;
    const std::uintptr_t end = begin + bytes;
    for (const auto& region : regions_) {
        bytes -= std::clamp(region->end, begin, end) - std::clamp(region->begin, begin, end);
    }
    return bytes;
}

void PinTable::Use::lasts_until(const void* queue, const std::shared_ptr<const backend::Marker>& end) {
    if (regions_.empty()) return;
    const std::lock_guard lock(table_.mutex_);
    for (const auto& region : regions_) region->last_transfers[queue] = end;
}

void PinTable::add_allocation(const void* data, std::size_t bytes) {
    const auto begin = reinterpret_cast<std::uintptr_t>(data);
    const std::lock_guard lock(mutex_);
    allocations_[begin] = begin + bytes;
}

void PinTable::remove_allocation(const void* data) {
    const std::lock_guard lock(mutex_);
    allocations_.erase(reinterpret_cast<std::uintptr_t>(data));
}

std::optional<PinTable::Regions> PinTable::pin(backend::Context& context, const HostSpan& memory) {
    const auto begin = reinterpret_cast<std::uintptr_t>(memory.data);
    const std::uintptr_t end = begin + memory.bytes();
    std::unique_lock lock(mutex_);
    if (begin == end || within_allocation(begin, end)) return Regions{};

    Regions held = settled_regions(lock, begin, end);
    Regions gaps;
    std::uintptr_t covered = begin;
    const auto cover_to = [&](std::uintptr_t edge) {
        if (covered < edge)
            gaps.push_back(regions_[edge] = std::make_shared<Region>(Region{covered, edge, memory.owner}));
    };
    for (const auto& region : held) {
        cover_to(region->begin);
        covered = region->end;
        ++region->pins;
    }
    cover_to(end);
    held.insert(held.end(), gaps.begin(), gaps.end());
    lock.unlock();

    const auto publish_gaps = [&] {
        const std::lock_guard relock(mutex_);
        for (const auto& gap : gaps) gap->changing = false;
        changed_.notify_all();
    };
    const auto lock_gap = [&](const std::shared_ptr<Region>& gap) {
        const std::byte* first = static_cast<const std::byte*>(memory.data) + (gap->begin - begin);
        gap->lock = process::own(context.pin(first, gap->end - gap->begin));
        return gap->lock != nullptr;
    };
    try {
        if (std::all_of(gaps.begin(), gaps.end(), lock_gap)) {
            publish_gaps();
            return held;
        }
    } catch (...) {
        unpin(held);
        throw;
    }
    unpin(held);
    return std::nullopt;
}

void PinTable::unpin(const Regions& regions) {
    for (const auto& region : regions) {
        std::unique_lock lock(mutex_);
        if (--region->pins != 0) continue;
        region->changing = true;
        changed_.wait(lock, [&] { return region->uses == 0; });
        lock.unlock();
        unlock_region(*region);
        lock.lock();
        regions_.erase(region->end);
        changed_.notify_all();
    }
}

void PinTable::unlock_region(Region& region) {
    for (const auto& [queue, transfer] : region.last_transfers) {
        try {
            if (!process::abandoned()) transfer->wait();
        } catch (const Error&) {  // a failed transfer has ended too, and its queue reports it
        }
    }
    region.lock.reset();
}

bool PinTable::within_allocation(std::uintptr_t begin, std::uintptr_t end) const {
    const auto after = allocations_.upper_bound(begin);
    return after != allocations_.begin() && end <= std::prev(after)->second;
}

PinTable::Regions PinTable::settled_regions(std::unique_lock<std::mutex>& lock, std::uintptr_t begin,
                                            std::uintptr_t end) {
    const auto meeting = [&](auto visit) {
        for (auto at = regions_.upper_bound(begin); at != regions_.end() && at->second->begin < end; ++at) {
            visit(at->second);
        }
    };
    changed_.wait(lock, [&] {
        bool settled = true;
        meeting([&](const auto& region) { settled = settled && !region->changing; });
        return settled;
    });
    Regions found;
    meeting([&](const auto& region) { found.push_back(region); });
    return found;
}

}  // namespace rondo::detail

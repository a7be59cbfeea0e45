#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string_view>

#include "rondo/device.hpp"

namespace rondo::test {

/// Which call of the back end is to fail, and what has been called and made.
class FaultPlan {
public:
    using Counts = std::map<std::string_view, std::size_t>;

    /// The call of `operation` after the next `skipped` throws DeviceError, once.
    void fail(std::string_view operation, std::size_t skipped);
    /// Ends the plan, and tells whether its call came.
    bool disarm();
    /// While it is set, allocations find no memory.
    void exhaust_memory(bool exhausted);
    /// From now on, a download of a buffer whose rows have at least `least_bytes` has a wrong bit every 1,004 bytes.
    void spoil_downloads(std::size_t least_bytes) { least_spoiled_ = least_bytes; }

    /// The calls of each operation since this was last asked.
    Counts take_calls();
    /// The back end's objects that exist, by kind.
    Counts living();

    // For the decorator.
    void call(std::string_view operation);
    bool has_memory();
    bool spoils(std::size_t row_bytes) const { return row_bytes >= least_spoiled_; }
    void count_living(std::string_view kind, int change);

private:
    std::mutex mutex_;
    Counts calls_;
    Counts living_;
    std::string_view operation_;
    std::size_t skipped_ = 0;
    bool has_failed_ = false;
    bool is_exhausted_ = false;
    std::atomic<std::size_t> least_spoiled_ = SIZE_MAX;
};

/// A device that does its work on `real`, through a decorator of the back end that follows `plan`. It always has
/// graphs.
Device failing_device(const Device& real, const std::shared_ptr<FaultPlan>& plan,
                      std::size_t max_allocation = SIZE_MAX);

}  // namespace rondo::test

#pragma once

#include <condition_variable>
#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "rondo/queue.hpp"

namespace rondo::detail {

/// The slots of a ring that other queues read. A loan may end on any thread, and after the ring is gone.
class SlotLoans : public std::enable_shared_from_this<SlotLoans> {
public:
    /// The loan lasts until the last copy of the result is dropped, and then until the work so far on `reader` ends.
    std::shared_ptr<const void> lend(std::size_t slot, const Queue& reader);

    /// Whether `reclaim` would return at once, with no work left to wait for.
    bool is_free(std::size_t slot);
    /// Waits until the loans of `slot` are dropped, and puts later work on `writer` after theirs.
    void reclaim(std::size_t slot, const Queue& writer);

private:
    struct Loans {
        std::size_t held = 0;
        std::vector<Event> ends;
        std::vector<Queue> unmarked;  ///< Readers whose end could not be marked then. A later mark serves too.
    };

    void end_loan(std::size_t slot, const Queue& reader) noexcept;

    std::mutex mutex_;
    std::condition_variable dropped_;
    std::map<std::size_t, Loans> by_slot_;
};

}  // namespace rondo::detail

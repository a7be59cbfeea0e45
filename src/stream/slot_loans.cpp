#include "stream/slot_loans.hpp"

#include <algorithm>
#include <utility>

#include "core/process.hpp"
#include "rondo/error.hpp"

namespace rondo::detail {

std::shared_ptr<const void> SlotLoans::lend(std::size_t slot, const Queue& reader) {
    {
        const std::lock_guard lock(mutex_);
        ++by_slot_[slot].held;
    }
    return {this, [self = shared_from_this(), slot, reader](const void*) { self->end_loan(slot, reader); }};
}

void SlotLoans::end_loan(std::size_t slot, const Queue& reader) noexcept {
    if (process::forked()) return;
    Event end;
    try {
        end = reader.mark(Timing::off);
    } catch (const Error&) {  // the device has failed, and says so at the ring's next call
    }
    const std::lock_guard lock(mutex_);
    Loans& loans = by_slot_[slot];
    loans.ends.push_back(std::move(end));
    --loans.held;
    dropped_.notify_all();
}

bool SlotLoans::is_free(std::size_t slot) {
    std::unique_lock lock(mutex_);
    const auto found = by_slot_.find(slot);
    if (found == by_slot_.end()) return true;
    const Loans loans = found->second;
    lock.unlock();
    return loans.held == 0 &&
           std::all_of(loans.ends.begin(), loans.ends.end(), [](const Event& end) { return end.ready(); });
}

std::vector<Event> SlotLoans::reclaim(std::size_t slot) {
    std::unique_lock lock(mutex_);
    const auto found = by_slot_.find(slot);
    if (found == by_slot_.end()) return {};
    dropped_.wait(lock, [&] { return found->second.held == 0; });
    return std::move(by_slot_.extract(found).mapped().ends);
}

}  // namespace rondo::detail

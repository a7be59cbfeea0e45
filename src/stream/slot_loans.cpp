#include "stream/slot_loans.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/process.hpp"
#include "rondo/error.hpp"
#include "trace/timeline.hpp"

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
    std::optional<Event> end;
    try {
        end = reader.mark(Timing::off);
    } catch (const Error&) {
        // A deleter must not throw. `reclaim` marks the queue again, and reports the error if it persists.
    }
    const std::lock_guard lock(mutex_);
    Loans& loans = by_slot_[slot];
    if (end) {
        loans.ends.push_back(std::move(*end));
    } else {
        loans.unmarked.push_back(reader);
    }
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

void SlotLoans::reclaim(std::size_t slot, const Queue& writer) {
    std::unique_lock lock(mutex_);
    const auto found = by_slot_.find(slot);
    if (found == by_slot_.end()) return;
    const trace::HostSlice slice("wait", "Ring: a held frame");
    dropped_.wait(lock, [&] { return found->second.held == 0; });
    const Loans loans = found->second;
    lock.unlock();
    for (const Event& end : loans.ends) writer.wait(end);
    for (const Queue& reader : loans.unmarked) writer.wait(reader.mark(Timing::off));
    lock.lock();
    by_slot_.erase(found);
}

}  // namespace rondo::detail

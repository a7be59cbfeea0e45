#pragma once

#include <cstdint>

#include "core/layout.hpp"
#include "core/queue_state.hpp"

namespace rondo::detail {

enum class Direction : std::uint8_t { upload, download };

/// What every transfer between host and device shares: its pins, its owner, its counts and its event.
class HostTransfer {
public:
    /// `box` lies in `host` as `layout` says, and is not empty.
    HostTransfer(QueueState& queue, Direction direction, HostSpan host, const backend::Box& box, const Layout& layout);

    std::byte* data() const { return data_; }
    /// Where a copy must be split: see PinTable::Use.
    const std::vector<std::size_t>& cuts() const { return pins_.cuts(); }

    /// Calls `enqueue` with a Submission. It gives the marker after its last copy.
    template <class Enqueue>
    Event submit(Enqueue enqueue) {
        QueueState::Submission submission(queue_);
        submission.keep(std::move(owner_));
        submission.begin_slice([this] { return label(); });
        try {
            return conclude(submission.close(enqueue(submission)));
        } catch (...) {
            await_queued_parts(submission.stream());
            throw;
        }
    }

private:
    std::size_t bytes() const { return box_.row_bytes * box_.rows * box_.slices; }
    std::size_t pageable_bytes() const;
    trace::Label label() const;
    Event conclude(Event event);
    /// The caller of a transfer that fails has no event, and may free its memory at once.
    static void await_queued_parts(backend::Stream& stream);

    QueueState& queue_;
    Direction direction_;
    std::byte* data_;
    std::shared_ptr<const void> owner_;
    backend::Box box_;
    Layout layout_;
    PinTable::Use pins_;
};

}  // namespace rondo::detail

#include "rondo/readback.hpp"

#include <algorithm>
#include <deque>
#include <utility>

#include "common/refuse.hpp"
#include "rondo/host_pool.hpp"
#include "stream/slots.hpp"

namespace rondo::detail {

/// Kernels need not wait for downloads: a slot is reused only after its result was popped, and so has arrived.
class UntypedReadback::State {
public:
    State(const Queue& queue, std::size_t depth, std::size_t frame_size, const DataType& type)
        : queue_(queue),
          slots_("Readback", queue.device(), depth, 0, frame_size, type.size),
          downloads_(queue.side_queue()),
          alignment_(std::max(type.alignment, HostLayout{}.alignment)) {}

    Buffer<std::byte> next() {
        if (size() == depth()) refuse("Readback::next: all {} results are waiting; pop one first", depth());
        is_next_taken_ = true;
        return slots_.front(next_slot_, slots_.frame_bytes());
    }

    Event submit() {
        check_next_taken();
        if (!pool_) {
            // Enough for a full readback while the program looks at one result.
            pool_.emplace(queue_.device(), slots_.frame_bytes(),
                          HostPoolOptions{.alignment = alignment_, .reserve = depth() + 1});
        }
        return submit(pool_->acquire());
    }

    Event submit(const HostView<std::byte>& view) {
        check_next_taken();
        slots_.check_fits("Readback::submit", view.size());
        downloads_.wait(queue_.mark(Timing::off));
        results_.push_back({view, downloads_.download(slots_.front(next_slot_, view.size()), view)});
        next_slot_ = (next_slot_ + 1) % depth();
        is_next_taken_ = false;
        return results_.back().arrival;
    }

    HostView<std::byte> pop() {
        if (results_.empty()) refuse("Readback::pop: there is no result; submit one first, or ask empty()");
        results_.front().arrival.wait();
        return take_oldest();
    }

    std::optional<HostView<std::byte>> try_pop() {
        if (results_.empty() || !results_.front().arrival.ready()) return std::nullopt;
        return take_oldest();
    }

    std::size_t size() const { return results_.size(); }
    std::size_t depth() const { return slots_.count(); }
    const Queue& queue() const { return queue_; }

private:
    struct Result {
        HostView<std::byte> view;
        Event arrival;
    };

    void check_next_taken() const {
        if (!is_next_taken_)
            refuse("Readback::submit: there is nothing to submit; call next() and write its buffer first");
    }

    HostView<std::byte> take_oldest() {
        HostView<std::byte> view = std::move(results_.front().view);
        results_.pop_front();
        return view;
    }

    const Queue queue_;
    const Slots slots_;
    const Queue downloads_;
    const std::size_t alignment_;
    /// Made at the first `submit()` without a view, so a program that brings its own memory allocates none.
    std::optional<HostPool<std::byte>> pool_;
    std::deque<Result> results_;
    std::size_t next_slot_ = 0;
    bool is_next_taken_ = false;
};

UntypedReadback::UntypedReadback(const Queue& queue, std::size_t depth, std::size_t frame_size, const DataType& type)
    : state_(std::make_shared<State>(queue, depth, frame_size, type)) {}

Buffer<std::byte> UntypedReadback::next() {
    return state_->next();
}

Event UntypedReadback::submit() {
    return state_->submit();
}

Event UntypedReadback::submit(const HostView<std::byte>& view) {
    return state_->submit(view);
}

HostView<std::byte> UntypedReadback::pop() {
    return state_->pop();
}

std::optional<HostView<std::byte>> UntypedReadback::try_pop() {
    return state_->try_pop();
}

std::size_t UntypedReadback::size() const {
    return state_->size();
}

const Queue& UntypedReadback::queue() const {
    return state_->queue();
}

std::size_t UntypedReadback::depth() const {
    return state_->depth();
}

}  // namespace rondo::detail

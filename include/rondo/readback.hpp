#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include "rondo/queue.hpp"

namespace rondo {

namespace detail {

class RONDO_API UntypedReadback {
public:
    UntypedReadback(const Queue& queue, std::size_t depth, std::size_t frame_size, const DataType& type);
    UntypedReadback(const UntypedReadback&) = default;
    UntypedReadback& operator=(const UntypedReadback&) = default;

    Buffer<std::byte> next();
    Event submit();
    Event submit(const HostView<std::byte>& view);
    HostView<std::byte> pop();
    std::optional<HostView<std::byte>> try_pop();
    std::size_t size() const;
    std::size_t depth() const;
    const Queue& queue() const;

private:
    class State;
    std::shared_ptr<State> state_;
};

}  // namespace detail

/// Brings up to `depth` results back to the host, in order, while later kernels run. One thread uses it at a time.
/// A call out of turn is InvalidArgument.
template <Element T>
class Readback {
public:
    Readback(const Queue& queue, std::size_t depth, std::size_t frame_size)
        : readback_(queue, depth, frame_size, data_type_of<T>), frame_size_(frame_size) {}

    /// The buffer for work on the queue to write the next result into; the same one until `submit`. Not when `full()`.
    [[nodiscard]] Buffer<T> next() { return readback_.next().template as<T>(); }

    /// Downloads that buffer, after the work queued so far, into pinned memory of the readback's own pool.
    Event submit() { return readback_.submit(); }
    /// The same into the program's own memory, whose window sets the size.
    Event submit(const HostView<T>& view) { return readback_.submit(view.template as<std::byte>()); }

    /// Waits for the oldest result, which stays valid as long as the view. Not when `empty()`.
    HostView<T> pop() { return readback_.pop().template as<T>(); }
    /// Nothing if there is no result, or it has not arrived.
    std::optional<HostView<T>> try_pop() {
        const std::optional<HostView<std::byte>> result = readback_.try_pop();
        if (!result) return std::nullopt;
        return result->template as<T>();
    }

    /// The results submitted and not yet popped.
    std::size_t size() const { return readback_.size(); }
    std::size_t depth() const { return readback_.depth(); }
    bool empty() const { return size() == 0; }
    bool full() const { return size() == depth(); }
    std::size_t frame_size() const { return frame_size_; }
    const Queue& queue() const { return readback_.queue(); }

private:
    detail::UntypedReadback readback_;
    std::size_t frame_size_;
};

}  // namespace rondo

#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "rondo/buffer.hpp"
#include "rondo/host_view.hpp"

namespace rondo {

namespace detail {
RONDO_API void check_binding(std::size_t view_size, std::size_t buffer_size);
}

/// A device buffer and the host view now bound to it, for `Queue::upload` and `Queue::download`. Only the view's window
/// must fit the buffer: its padding plays no part. `Binding<const T>` takes read-only views, and only uploads.
template <Element T>
class Binding {
public:
    using value_type = std::remove_const_t<T>;

    /// @throws InvalidArgument if the window is longer than the buffer.
    explicit Binding(Buffer<value_type> buffer, HostView<T> view = {}) : buffer_(std::move(buffer)) {
        rebind(std::move(view));
    }

    /// Binds another view; nothing is allocated or copied. Transfers already queued keep the view they had.
    ///
    /// @throws InvalidArgument if the window is longer than the buffer.
    void rebind(HostView<T> view) {
        detail::check_binding(view.size(), buffer_.size());
        view_ = std::move(view);
    }

    const Buffer<value_type>& buffer() const { return buffer_; }
    const HostView<T>& view() const { return view_; }

private:
    Buffer<value_type> buffer_;
    HostView<T> view_;
};

}  // namespace rondo

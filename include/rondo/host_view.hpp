#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "rondo/detail/handles.hpp"
#include "rondo/element.hpp"

namespace rondo {

namespace detail {
RONDO_API void check_wrap(const void* base, std::size_t capacity, std::size_t element_size, std::size_t alignment);
RONDO_API void check_window(std::size_t offset, std::size_t limit, std::size_t capacity);
/// The elements from `data` to the first one on a boundary of `alignment` bytes.
RONDO_API std::size_t elements_to_boundary(const void* data, std::size_t element_size, std::size_t alignment);
}  // namespace detail

/// A window on host memory, with `0 <= offset <= limit <= capacity`, in elements.
///
/// A transfer moves the `limit - offset` elements of the window, and touches nothing outside it. A view is a value:
/// each copy has its own window, and shares the memory and its owner. A refused call throws InvalidArgument.
template <Element T>
class HostView {
public:
    using element_type = T;
    using value_type = std::remove_const_t<T>;

    HostView() = default;

    /// A window on all `capacity` elements at `base`. `owner` is held while a view or a transfer uses them, so its
    /// deleter can hand a camera's or a decoder's buffer back; it may run on any thread. Without an owner, keep the
    /// memory alive until the transfer's event.
    static HostView wrap(T* base, std::size_t capacity, std::shared_ptr<const void> owner = nullptr) {
        detail::check_wrap(base, capacity, sizeof(T), alignof(T));
        return HostView({base, 0, capacity, capacity}, std::move(owner));
    }

    template <class From>
        requires std::same_as<const From, T> && (!std::same_as<From, T>)
    HostView(const HostView<From>& other)
        : window_{other.window_.base, other.offset(), other.limit(), other.capacity()}, owner_(other.owner_) {}

    HostView(const HostView&) = default;
    HostView& operator=(const HostView&) = default;
    /// Leaves `other` empty.
    HostView(HostView&& other) noexcept : window_(std::exchange(other.window_, {})), owner_(std::move(other.owner_)) {}
    HostView& operator=(HostView&& other) noexcept {
        window_ = std::exchange(other.window_, {});
        owner_ = std::move(other.owner_);
        return *this;
    }

    std::size_t offset() const { return window_.offset; }
    std::size_t limit() const { return window_.limit; }
    std::size_t capacity() const { return window_.capacity; }
    std::size_t size() const { return limit() - offset(); }
    std::size_t size_bytes() const { return size() * sizeof(T); }
    bool empty() const { return size() == 0; }
    const std::shared_ptr<const void>& owner() const { return owner_; }

    /// The element at the offset.
    T* data() const { return window_.base + offset(); }
    T* begin() const { return data(); }
    T* end() const { return data() + size(); }
    T& operator[](std::size_t index) const { return data()[index]; }
    std::span<T> span() const { return {data(), size()}; }

    void set_offset(std::size_t offset) { set_window(offset, limit()); }
    void set_limit(std::size_t limit) { set_window(offset(), limit); }
    void set_window(std::size_t offset, std::size_t limit) {
        detail::check_window(offset, limit, capacity());
        window_.offset = offset;
        window_.limit = limit;
    }

    /// `count` elements of the window, from its element `first`.
    [[nodiscard]] HostView slice(std::size_t first, std::size_t count) const {
        detail::check_slice("HostView::slice", first, count, size());
        return starting_after(first, count);
    }

    /// `count` elements from the first boundary of `alignment` bytes at or after the offset, within the capacity.
    [[nodiscard]] HostView aligned(std::size_t alignment, std::size_t count) const {
        const std::size_t skipped = detail::elements_to_boundary(data(), sizeof(T), alignment);
        detail::check_slice("HostView::aligned", skipped, count, capacity() - offset());
        return starting_after(skipped, count);
    }

    /// The window's bytes as whole, aligned elements of `U`.
    template <Element U>
    [[nodiscard]] HostView<detail::CopyConst<T, U>> as() const {
        using To = detail::CopyConst<T, U>;
        detail::check_cast("HostView::as", reinterpret_cast<std::uintptr_t>(data()), size_bytes(), sizeof(U),
                           alignof(U));
        const std::size_t before = offset() * sizeof(T) / sizeof(U);
        const std::size_t from_offset = (capacity() - offset()) * sizeof(T) / sizeof(U);
        return HostView<To>(
            {reinterpret_cast<To*>(data()) - before, before, before + size_bytes() / sizeof(U), before + from_offset},
            owner_);
    }

private:
    template <Element>
    friend class HostView;

    struct Window {
        T* base = nullptr;
        std::size_t offset = 0;
        std::size_t limit = 0;
        std::size_t capacity = 0;
    };

    HostView(Window window, std::shared_ptr<const void> owner) : window_(window), owner_(std::move(owner)) {}

    HostView starting_after(std::size_t skipped, std::size_t count) const {
        return HostView({window_.base, offset() + skipped, offset() + skipped + count, capacity()}, owner_);
    }

    Window window_;
    std::shared_ptr<const void> owner_;
};

namespace detail {
template <class T>
HostSpan host_span(const HostView<T>& view) {
    return {view.data(), view.size(), sizeof(T), view.owner()};
}
}  // namespace detail

}  // namespace rondo

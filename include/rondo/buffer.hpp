#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "rondo/detail/handles.hpp"
#include "rondo/device.hpp"
#include "rondo/element.hpp"

namespace rondo {

template <Element T>
class Buffer;

namespace detail {

RONDO_API DeviceSpan allocate(const Device& device, std::size_t count, std::size_t element_size);
RONDO_API Device device_of(const DeviceSpan& span);
RONDO_API std::size_t alignment_of(const DeviceSpan& span);
RONDO_API bool same_memory(const DeviceSpan& a, const DeviceSpan& b);
RONDO_API bool overlap(const DeviceSpan& a, const DeviceSpan& b);

template <class T>
const DeviceSpan& device_span(const Buffer<T>& buffer);
template <class T>
Buffer<T> buffer_over(DeviceSpan span);

}  // namespace detail

/// A shared reference to elements in device memory. It is const as `std::span` is: `Buffer<const T>` is read-only.
///
/// The memory is freed when its last buffer and the work that uses it are gone; dropping a buffer never waits.
template <Element T>
class Buffer {
public:
    using element_type = T;
    using value_type = std::remove_const_t<T>;

    /// No elements, on no device.
    Buffer() = default;

    /// Allocates `count` elements, not initialised.
    ///
    /// @throws OutOfMemory with the size asked for and the limit.
    Buffer(const Device& device, std::size_t count) : span_(detail::allocate(device, count, sizeof(T))) {}

    template <class From>
        requires std::same_as<const From, T> && (!std::same_as<From, T>)
    Buffer(const Buffer<From>& other) : span_(detail::device_span(other)) {}

    Buffer(const Buffer&) = default;
    Buffer& operator=(const Buffer&) = default;
    /// Leaves `other` empty.
    Buffer(Buffer&& other) noexcept : span_(std::exchange(other.span_, nothing())) {}
    Buffer& operator=(Buffer&& other) noexcept {
        span_ = std::exchange(other.span_, nothing());
        return *this;
    }

    std::size_t size() const { return span_.size; }
    std::size_t size_bytes() const { return span_.bytes(); }
    bool empty() const { return size() == 0; }
    /// @throws InvalidArgument for a buffer made without one.
    Device device() const { return detail::device_of(span_); }
    /// The largest power of two, up to 128, that divides the first element's address.
    std::size_t alignment() const { return detail::alignment_of(span_); }

    /// `count` elements from `first`, in the same memory. A slice serves wherever a buffer does.
    [[nodiscard]] Buffer slice(std::size_t first, std::size_t count) const {
        detail::check_slice("Buffer::slice", first, count, size());
        return detail::buffer_over<T>({span_.memory, span_.offset + first * sizeof(T), count, sizeof(T)});
    }

    /// The same bytes as whole, aligned elements of `U`.
    template <Element U>
    [[nodiscard]] Buffer<detail::CopyConst<T, U>> as() const {
        detail::check_cast("Buffer::as", alignment(), size_bytes(), sizeof(U), alignof(U));
        return detail::buffer_over<detail::CopyConst<T, U>>(
            {span_.memory, span_.offset, size_bytes() / sizeof(U), sizeof(U)});
    }

    /// Whether the two share a byte.
    template <class U>
    bool overlaps(const Buffer<U>& other) const {
        return detail::overlap(span_, detail::device_span(other));
    }

    /// Whether the two are the same elements of the same memory.
    template <InputOf<T> U>
    bool operator==(const Buffer<U>& other) const {
        return detail::same_memory(span_, detail::device_span(other));
    }

private:
    friend const detail::DeviceSpan& detail::device_span<>(const Buffer& buffer);
    friend Buffer detail::buffer_over<T>(detail::DeviceSpan span);

    static detail::DeviceSpan nothing() { return {nullptr, 0, 0, sizeof(T)}; }

    detail::DeviceSpan span_ = nothing();
};

template <class T>
const detail::DeviceSpan& detail::device_span(const Buffer<T>& buffer) {
    return buffer.span_;
}

template <class T>
Buffer<T> detail::buffer_over(DeviceSpan span) {
    Buffer<T> buffer;
    buffer.span_ = std::move(span);
    return buffer;
}

}  // namespace rondo

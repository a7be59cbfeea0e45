#pragma once

#include <memory>

#include "element_types.hpp"
#include "interpreter.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "storage.hpp"

namespace rondo::python {

/// The elements of a `rondo.Array`. Asking for its memory orders the queue: see Storage.
struct Span {
    std::shared_ptr<Storage> storage;
    Buffer<std::byte> bytes;
    const ElementType* type = nullptr;
    bool is_read_only = false;

    /// `count` bytes from `first`, as such elements.
    Span view(std::size_t first, std::size_t count, const ElementType& element) const {
        const Buffer<std::byte> part = bytes.slice(first, count);
        detail::check_cast("Array.view", part.alignment(), count, element.data.size, element.data.alignment);
        return {storage, part, &element, is_read_only};
    }

    template <class T = std::byte>
    Buffer<const T> read_on(const Queue& queue) const {
        storage->use(queue, Access::read);
        return bytes.as<T>();
    }
    template <class T = std::byte>
    Buffer<T> write_on(const Queue& queue) const {
        if (is_read_only) throw InvalidArgument("the array is read-only; write to a copy");
        storage->use(queue, Access::write);
        return bytes.as<T>();
    }

    detail::AnyInput input(const Queue& queue) const { return {read_on(queue), *type}; }
    detail::AnyOutput output(const Queue& queue) const { return {write_on(queue), *type}; }
};

/// Empty for no span.
template <class T>
Buffer<const T> read_if_given(const Span* span, const Queue& queue) {
    return span != nullptr ? span->read_on<T>(queue) : Buffer<const T>();
}

template <class T>
Buffer<T> write_if_given(const Span* span, const Queue& queue) {
    return span != nullptr ? span->write_on<T>(queue) : Buffer<T>();
}

}  // namespace rondo::python

#pragma once

// Stable sorts, in place. Keys keep their bits; -0.0 equals +0.0, and NaNs come last in either order.
//
// No call waits. Each leases scratch memory from the queue, a little more than its keys and values take; values
// that are not one aligned word take 8 more bytes each.
// `Tuning::group_size` and `Tuning::items` shape the tiles; a group of one work-item takes the path for CPUs.

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "rondo/algorithm/offsets.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

enum class Order : std::uint8_t { ascending, descending };

template <class T>
concept SortKey =
    !std::is_const_v<T> && (IndexInteger<T> || std::same_as<T, float> || std::same_as<T, double>) && sizeof(T) <= 8;

namespace detail {

RONDO_API void sort(const char* action, const Queue& queue, const AnyOutput& keys,
                    const std::optional<AnyOutput>& values, const std::optional<AnyInput>& offsets, Order order,
                    const Tuning& tuning);

RONDO_API std::size_t sort_scratch_bytes(const Device& device, const ElementType& key, const ElementType* value,
                                         std::size_t count, std::optional<std::size_t> segments, const Tuning& tuning);

}  // namespace detail

template <SortKey Key>
void sort(const Queue& queue, const Buffer<Key>& keys, Order order = Order::ascending, const Tuning& tuning = {}) {
    detail::sort("sort", queue, keys, std::nullopt, std::nullopt, order, tuning);
}

/// Sorts `keys`, and moves each of `values` with its key. A value may be of any type.
///
/// @throws InvalidArgument if the two differ in size, or overlap.
template <SortKey Key, detail::Writable Value>
void sort_by_key(const Queue& queue, const Buffer<Key>& keys, const Buffer<Value>& values,
                 Order order = Order::ascending, const Tuning& tuning = {}) {
    detail::sort("sort_by_key", queue, keys, detail::AnyOutput(values), std::nullopt, order, tuning);
}

/// Sorts each segment of `keys` by itself; see IndexInteger. With a wrong offset, nothing is moved.
template <SortKey Key, IndexInteger Offset>
void segmented_sort(const Queue& queue, const Buffer<Key>& keys, const Buffer<Offset>& offsets,
                    Order order = Order::ascending, const Tuning& tuning = {}) {
    detail::sort("segmented_sort", queue, keys, std::nullopt, detail::AnyInput(offsets), order, tuning);
}

template <SortKey Key, detail::Writable Value, IndexInteger Offset>
void segmented_sort_by_key(const Queue& queue, const Buffer<Key>& keys, const Buffer<Value>& values,
                           const Buffer<Offset>& offsets, Order order = Order::ascending, const Tuning& tuning = {}) {
    detail::sort("segmented_sort_by_key", queue, keys, detail::AnyOutput(values), detail::AnyInput(offsets), order,
                 tuning);
}

// The bytes of scratch memory that each call leases.

template <SortKey Key>
std::size_t sort_scratch_bytes(const Device& device, std::size_t count, const Tuning& tuning = {}) {
    return detail::sort_scratch_bytes(device, detail::element_type<Key>, nullptr, count, std::nullopt, tuning);
}

template <SortKey Key, Element Value>
std::size_t sort_by_key_scratch_bytes(const Device& device, std::size_t count, const Tuning& tuning = {}) {
    return detail::sort_scratch_bytes(device, detail::element_type<Key>, &detail::element_type<Value>, count,
                                      std::nullopt, tuning);
}

template <SortKey Key>
std::size_t segmented_sort_scratch_bytes(const Device& device, std::size_t count, std::size_t segments,
                                         const Tuning& tuning = {}) {
    return detail::sort_scratch_bytes(device, detail::element_type<Key>, nullptr, count, segments, tuning);
}

template <SortKey Key, Element Value>
std::size_t segmented_sort_by_key_scratch_bytes(const Device& device, std::size_t count, std::size_t segments,
                                                const Tuning& tuning = {}) {
    return detail::sort_scratch_bytes(device, detail::element_type<Key>, &detail::element_type<Value>, count, segments,
                                      tuning);
}

}  // namespace rondo

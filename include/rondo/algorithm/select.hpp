#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

namespace detail {

enum class SelectionKind : std::uint8_t { test, partition, flags, difference };

struct Selection {
    const char* action;
    SelectionKind kind;
    AnyInput in;
    AnyOutput out;
    const Op* op = nullptr;
    const AnyInput* flags = nullptr;
};

RONDO_API void select_into(const Queue& queue, const Selection& selection, const Buffer<std::uint64_t>& kept,
                           const Tuning& tuning);
RONDO_API std::size_t select(const Queue& queue, const Selection& selection, const Tuning& tuning);
RONDO_API std::size_t select_scratch_bytes(const Device& device, std::size_t count, const ElementType& item,
                                           const ElementType& flag, const Tuning& tuning);

}  // namespace detail

// Each call writes the elements that it keeps to the front of `out`, in their order, and returns how many they are. It
// waits for that; its `_into` twin writes the number to `kept[0]`, and does not. `out` must be as long as `in`, and may
// be `in`. The rest of it keeps its contents.

/// Keeps each `x` for which `test` holds.
template <Operand T, InputOf<T> From>
std::size_t select_if(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Op& test,
                      const Tuning& tuning = {}) {
    return detail::select(queue, {"select_if", detail::SelectionKind::test, in, out, &test}, tuning);
}
template <Operand T, InputOf<T> From>
void select_if_into(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Buffer<std::uint64_t>& kept,
                    const Op& test, const Tuning& tuning = {}) {
    detail::select_into(queue, {"select_if_into", detail::SelectionKind::test, in, out, &test}, kept, tuning);
}

/// Keeps each element whose flag is not zero.
template <Operand T, InputOf<T> From, NumberOrBool Flag>
std::size_t select_flagged(const Queue& queue, const Buffer<From>& in, const Buffer<Flag>& flags, const Buffer<T>& out,
                           const Tuning& tuning = {}) {
    const detail::AnyInput marks(flags);
    return detail::select(queue, {"select_flagged", detail::SelectionKind::flags, in, out, nullptr, &marks}, tuning);
}
template <Operand T, InputOf<T> From, NumberOrBool Flag>
void select_flagged_into(const Queue& queue, const Buffer<From>& in, const Buffer<Flag>& flags, const Buffer<T>& out,
                         const Buffer<std::uint64_t>& kept, const Tuning& tuning = {}) {
    const detail::AnyInput marks(flags);
    detail::select_into(queue, {"select_flagged_into", detail::SelectionKind::flags, in, out, nullptr, &marks}, kept,
                        tuning);
}

/// As `select_if`, and the other elements follow, also in their order.
template <Operand T, InputOf<T> From>
std::size_t partition(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Op& test,
                      const Tuning& tuning = {}) {
    return detail::select(queue, {"partition", detail::SelectionKind::partition, in, out, &test}, tuning);
}
template <Operand T, InputOf<T> From>
void partition_into(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Buffer<std::uint64_t>& kept,
                    const Op& test, const Tuning& tuning = {}) {
    detail::select_into(queue, {"partition_into", detail::SelectionKind::partition, in, out, &test}, kept, tuning);
}

/// Keeps the first of each run of equal elements. As with `==`, -0.0 equals +0.0 and NaN equals nothing.
template <NumberOrVec T, InputOf<T> From>
std::size_t unique(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Tuning& tuning = {}) {
    return detail::select(queue, {"unique", detail::SelectionKind::difference, in, out}, tuning);
}
template <NumberOrVec T, InputOf<T> From>
void unique_into(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Buffer<std::uint64_t>& kept,
                 const Tuning& tuning = {}) {
    detail::select_into(queue, {"unique_into", detail::SelectionKind::difference, in, out}, kept, tuning);
}

/// Drops each element `b` for which `same` holds of it and the element `a` before it.
template <Operand T, InputOf<T> From>
std::size_t unique(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Op& same,
                   const Tuning& tuning = {}) {
    return detail::select(queue, {"unique", detail::SelectionKind::difference, in, out, &same}, tuning);
}
template <Operand T, InputOf<T> From>
void unique_into(const Queue& queue, const Buffer<From>& in, const Buffer<T>& out, const Buffer<std::uint64_t>& kept,
                 const Op& same, const Tuning& tuning = {}) {
    detail::select_into(queue, {"unique_into", detail::SelectionKind::difference, in, out, &same}, kept, tuning);
}

/// The most scratch memory that a selection from `count` elements leases. In place, it may also lease a copy of the
/// input.
template <Operand T, NumberOrBool Flag = std::uint8_t>
std::size_t select_scratch_bytes(const Device& device, std::size_t count, const Tuning& tuning = {}) {
    return detail::select_scratch_bytes(device, count, detail::element_type<T>, detail::element_type<Flag>, tuning);
}

}  // namespace rondo

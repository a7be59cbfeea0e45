#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

/// An element and its place.
template <class T>
struct Indexed {
    std::uint64_t index;
    T value;

    friend bool operator==(const Indexed&, const Indexed&) = default;
};

namespace detail {

template <class T>
struct Widened {
    using Type = T;
};
template <std::integral T>
struct Widened<T> {
    using Type = std::conditional_t<std::is_signed_v<T> || std::same_as<T, char>, std::int64_t, std::uint64_t>;
};
template <>
struct Widened<half> {
    using Type = float;
};
template <class T, std::size_t N>
struct Widened<Vec<T, N>> {
    using Type = Vec<typename Widened<T>::Type, N>;
};

/// `Chosen`, or the element type if it is `void`.
template <class Chosen, class T>
using Accumulator = std::conditional_t<std::is_void_v<Chosen>, std::remove_const_t<T>, Chosen>;

enum class ReductionKind : std::uint8_t { sum, minimum, maximum, argmin, argmax, dot, custom };

struct Reduction {
    const char* action;
    ReductionKind kind;
    AnyInput first;
    const AnyInput* second = nullptr;
    const void* init = nullptr;  ///< This and the operators are for `custom`.
    const Op* combine = nullptr;
    const Op* transform = nullptr;
};

RONDO_API void reduce_into(const Queue& queue, const Reduction& reduction, const AnyOutput& out, const Tuning& tuning);
RONDO_API void reduce_to_host(const Queue& queue, const Reduction& reduction, const ElementType& type, void* result,
                              const Tuning& tuning);
RONDO_API std::size_t reduce_scratch_bytes(const Device& device, std::size_t count, const ElementType& total,
                                           const Tuning& tuning);

template <class Total>
Total reduced(const Queue& queue, const Reduction& reduction, const Tuning& tuning) {
    Total total{};
    reduce_to_host(queue, reduction, element_type<Total>, &total, tuning);
    return total;
}

}  // namespace detail

/// What `sum` and `dot` give: integers add up in 64 bits, the lanes of a vector each for itself.
template <class T>
using SumType = typename detail::Widened<std::remove_const_t<T>>::Type;

// A call that returns a value waits for it. Its `_into` twin does not: it writes the first element of `out`, and
// accumulates in that type.

/// Zero for an empty input.
template <NumberOrVec T>
SumType<T> sum(const Queue& queue, const Buffer<T>& in, const Tuning& tuning = {}) {
    return detail::reduced<SumType<T>>(queue, {"sum", detail::ReductionKind::sum, in}, tuning);
}
template <NumberOrVec T, NumberOrVec Total>
void sum_into(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out, const Tuning& tuning = {}) {
    detail::reduce_into(queue, {"sum_into", detail::ReductionKind::sum, in}, out, tuning);
}

// The least and the greatest element; the first of equal ones, and lane by lane for vectors. NaN is skipped unless all
// are NaN. An empty input is InvalidArgument.

template <NumberOrVec T>
std::remove_const_t<T> minimum(const Queue& queue, const Buffer<T>& in, const Tuning& tuning = {}) {
    return detail::reduced<std::remove_const_t<T>>(queue, {"minimum", detail::ReductionKind::minimum, in}, tuning);
}
template <NumberOrVec T, NumberOrVec Total>
void minimum_into(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out, const Tuning& tuning = {}) {
    detail::reduce_into(queue, {"minimum_into", detail::ReductionKind::minimum, in}, out, tuning);
}

template <NumberOrVec T>
std::remove_const_t<T> maximum(const Queue& queue, const Buffer<T>& in, const Tuning& tuning = {}) {
    return detail::reduced<std::remove_const_t<T>>(queue, {"maximum", detail::ReductionKind::maximum, in}, tuning);
}
template <NumberOrVec T, NumberOrVec Total>
void maximum_into(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out, const Tuning& tuning = {}) {
    detail::reduce_into(queue, {"maximum_into", detail::ReductionKind::maximum, in}, out, tuning);
}

template <Number T>
Indexed<std::remove_const_t<T>> argmin(const Queue& queue, const Buffer<T>& in, const Tuning& tuning = {}) {
    return detail::reduced<Indexed<std::remove_const_t<T>>>(queue, {"argmin", detail::ReductionKind::argmin, in},
                                                            tuning);
}
template <Number T>
void argmin_into(const Queue& queue, const Buffer<T>& in, const Buffer<Indexed<std::remove_const_t<T>>>& out,
                 const Tuning& tuning = {}) {
    detail::reduce_into(queue, {"argmin_into", detail::ReductionKind::argmin, in}, out, tuning);
}

template <Number T>
Indexed<std::remove_const_t<T>> argmax(const Queue& queue, const Buffer<T>& in, const Tuning& tuning = {}) {
    return detail::reduced<Indexed<std::remove_const_t<T>>>(queue, {"argmax", detail::ReductionKind::argmax, in},
                                                            tuning);
}
template <Number T>
void argmax_into(const Queue& queue, const Buffer<T>& in, const Buffer<Indexed<std::remove_const_t<T>>>& out,
                 const Tuning& tuning = {}) {
    detail::reduce_into(queue, {"argmax_into", detail::ReductionKind::argmax, in}, out, tuning);
}

/// The sum of the products of two inputs of one size. Factors are widened before they are multiplied.
template <NumberOrVec T, InputOf<T> U>
SumType<T> dot(const Queue& queue, const Buffer<T>& first, const Buffer<U>& second, const Tuning& tuning = {}) {
    const detail::AnyInput other(second);
    return detail::reduced<SumType<T>>(queue, {"dot", detail::ReductionKind::dot, first, &other}, tuning);
}
template <NumberOrVec T, InputOf<T> U, NumberOrVec Total>
void dot_into(const Queue& queue, const Buffer<T>& first, const Buffer<U>& second, const Buffer<Total>& out,
              const Tuning& tuning = {}) {
    const detail::AnyInput other(second);
    detail::reduce_into(queue, {"dot_into", detail::ReductionKind::dot, first, &other}, out, tuning);
}

/// `init` and then the elements, combined in order by `combine` of `a` and `b`. `reduce<Total>` converts each element
/// to `Total` first.
template <class Total = void, Operand T>
detail::Accumulator<Total, T> reduce(const Queue& queue, const Buffer<T>& in, const detail::Accumulator<Total, T>& init,
                                     const Op& combine = Op{"a + b"}, const Tuning& tuning = {}) {
    return detail::reduced<detail::Accumulator<Total, T>>(
        queue, {"reduce", detail::ReductionKind::custom, in, nullptr, &init, &combine}, tuning);
}
template <Operand T, Operand Total>
void reduce_into(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out,
                 const std::type_identity_t<Total>& init, const Op& combine = Op{"a + b"}, const Tuning& tuning = {}) {
    detail::reduce_into(queue, {"reduce_into", detail::ReductionKind::custom, in, nullptr, &init, &combine}, out,
                        tuning);
}

/// `reduce` over `transform` of each element `x`, in one kernel.
template <class Total = void, Operand T>
detail::Accumulator<Total, T> transform_reduce(const Queue& queue, const Buffer<T>& in,
                                               const detail::Accumulator<Total, T>& init, const Op& combine,
                                               const Op& transform, const Tuning& tuning = {}) {
    return detail::reduced<detail::Accumulator<Total, T>>(
        queue, {"transform_reduce", detail::ReductionKind::custom, in, nullptr, &init, &combine, &transform}, tuning);
}
template <Operand T, Operand Total>
void transform_reduce_into(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out,
                           const std::type_identity_t<Total>& init, const Op& combine, const Op& transform,
                           const Tuning& tuning = {}) {
    detail::reduce_into(
        queue, {"transform_reduce_into", detail::ReductionKind::custom, in, nullptr, &init, &combine, &transform}, out,
        tuning);
}

/// The same over `transform` of each pair `a` and `b` from two inputs of one size.
template <class Total = void, Operand T, Operand U>
detail::Accumulator<Total, T> transform_reduce(const Queue& queue, const Buffer<T>& first, const Buffer<U>& second,
                                               const detail::Accumulator<Total, T>& init, const Op& combine,
                                               const Op& transform, const Tuning& tuning = {}) {
    const detail::AnyInput other(second);
    return detail::reduced<detail::Accumulator<Total, T>>(
        queue, {"transform_reduce", detail::ReductionKind::custom, first, &other, &init, &combine, &transform}, tuning);
}
template <Operand T, Operand U, Operand Total>
void transform_reduce_into(const Queue& queue, const Buffer<T>& first, const Buffer<U>& second,
                           const Buffer<Total>& out, const std::type_identity_t<Total>& init, const Op& combine,
                           const Op& transform, const Tuning& tuning = {}) {
    const detail::AnyInput other(second);
    detail::reduce_into(
        queue, {"transform_reduce_into", detail::ReductionKind::custom, first, &other, &init, &combine, &transform},
        out, tuning);
}

/// The most scratch memory that a reduction of `count` elements to a `Total` leases.
template <Element Total>
std::size_t reduce_scratch_bytes(const Device& device, std::size_t count, const Tuning& tuning = {}) {
    return detail::reduce_scratch_bytes(device, count, detail::element_type<Total>, tuning);
}

}  // namespace rondo

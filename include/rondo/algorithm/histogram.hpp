#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/reduce.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

namespace detail {

template <class T>
concept BinCount = std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8);

RONDO_API void histogram(const Queue& queue, const AnyInput& in, const AnyOutput& bins, const Op& bin_of,
                         const Tuning& tuning);

RONDO_API Op even_bins(std::int64_t lower, std::int64_t upper, std::size_t bins);
RONDO_API Op even_bins(std::uint64_t lower, std::uint64_t upper, std::size_t bins);
RONDO_API Op even_bins(float lower, float upper, std::size_t bins);
RONDO_API Op even_bins(double lower, double upper, std::size_t bins);

/// The ends of a range of bins. The upper one may lie past the last value of `T`, and the lower one before its first.
template <class T>
using BinBound = std::conditional_t<std::integral<T> && sizeof(T) < 8, std::int64_t, SumType<T>>;

}  // namespace detail

// A histogram sets each element of `bins` to the number of inputs that fall into it, in 32 or 64 bits. An input that
// falls into none is not counted.

/// The bin of `x` is `bin_of(x)`, converted to `long`.
template <Operand T, detail::BinCount Count>
void histogram(const Queue& queue, const Buffer<T>& in, const Buffer<Count>& bins, const Op& bin_of,
               const Tuning& tuning = {}) {
    detail::histogram(queue, in, bins, bin_of, tuning);
}

/// The bin of an integer is its value.
template <std::integral T, detail::BinCount Count>
void histogram(const Queue& queue, const Buffer<T>& in, const Buffer<Count>& bins, const Tuning& tuning = {}) {
    detail::histogram(queue, in, bins, Op{"x"}, tuning);
}

/// The bins divide [lower, upper) evenly: exactly for integers, and for floats at `fma(k, width, lower)`.
///
/// @throws InvalidArgument unless `lower < upper`, and the width of a bin is a finite number.
template <Number T, detail::BinCount Count>
void histogram(const Queue& queue, const Buffer<T>& in, const Buffer<Count>& bins, detail::BinBound<T> lower,
               detail::BinBound<T> upper, const Tuning& tuning = {}) {
    detail::histogram(queue, in, bins, detail::even_bins(lower, upper, bins.size()), tuning);
}

}  // namespace rondo

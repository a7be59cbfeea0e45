#pragma once

#include <cstddef>
#include <type_traits>

#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

namespace detail {

/// Inclusive if `init` is null.
RONDO_API void scan(const Queue& queue, const AnyInput& in, const AnyOutput& out, const void* init, const Op& combine,
                    const Tuning& tuning);
RONDO_API std::size_t scan_scratch_bytes(const Device& device, std::size_t count, const ElementType& input,
                                         const ElementType& total, const Tuning& tuning);

}  // namespace detail

// A scan converts each element to the type of `out`, and fills the first `in.size()` elements of it. `out` may be `in`.

/// `out[i]` is `in[0]` to `in[i]`, combined in order by `combine` of `a` and `b`.
template <Operand T, Operand Total>
void inclusive_scan(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out, const Op& combine = Op{"a + b"},
                    const Tuning& tuning = {}) {
    detail::scan(queue, in, out, nullptr, combine, tuning);
}

/// `out[i]` is `init` and then `in[0]` to `in[i - 1]`, combined in order.
template <Operand T, Operand Total>
void exclusive_scan(const Queue& queue, const Buffer<T>& in, const Buffer<Total>& out,
                    const std::type_identity_t<Total>& init = {}, const Op& combine = Op{"a + b"},
                    const Tuning& tuning = {}) {
    detail::scan(queue, in, out, &init, combine, tuning);
}

/// The scratch memory that a scan of `count` elements leases.
template <Operand T, Operand Total = T>
std::size_t scan_scratch_bytes(const Device& device, std::size_t count, const Tuning& tuning = {}) {
    return detail::scan_scratch_bytes(device, count, detail::element_type<T>, detail::element_type<Total>, tuning);
}

}  // namespace rondo

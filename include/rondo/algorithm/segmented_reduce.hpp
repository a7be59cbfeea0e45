#pragma once

#include <cstddef>
#include <type_traits>

#include "rondo/algorithm/offsets.hpp"
#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

namespace detail {

RONDO_API void segmented_reduce(const Queue& queue, const AnyInput& in, const AnyInput& offsets, const AnyOutput& out,
                                const void* init, const Op& op, const Tuning& tuning);

RONDO_API std::size_t segmented_reduce_scratch_bytes(const Device& device, const ElementType& out, std::size_t count,
                                                     std::size_t segments, const Tuning& tuning);

}  // namespace detail

/// `out[i]` becomes `init` and the items of segment `i`, combined from left to right in the type of `out`; see
/// IndexInteger. `op` must be associative, and need not commute. Floats repeat bit for bit on one device and tuning.
///
/// It does not wait. With a wrong offset, what `out` gets is unspecified.
///
/// @throws InvalidArgument if `out` has fewer elements than there are segments, or overlaps an input without starting
/// on the first element of `in`.
template <Operand In, IndexInteger Offset, Operand Out>
void segmented_reduce(const Queue& queue, const Buffer<In>& in, const Buffer<Offset>& offsets, const Buffer<Out>& out,
                      const std::type_identity_t<Out>& init = {}, const Op& op = Op{"a + b"},
                      const Tuning& tuning = {}) {
    detail::segmented_reduce(queue, in, offsets, out, &init, op, tuning);
}

/// The bytes of scratch memory that the call leases. In place, it leases room for the results too.
template <Operand Out>
std::size_t segmented_reduce_scratch_bytes(const Device& device, std::size_t count, std::size_t segments,
                                           const Tuning& tuning = {}) {
    return detail::segmented_reduce_scratch_bytes(device, detail::element_type<Out>, count, segments, tuning);
}

}  // namespace rondo

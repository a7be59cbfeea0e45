#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "rondo/algorithm/op.hpp"
#include "rondo/algorithm/tuning.hpp"
#include "rondo/detail/any_buffer.hpp"
#include "rondo/queue.hpp"

namespace rondo {

namespace detail {

/// Sorts the arguments of `transform`, and names them.
class RONDO_API TransformCall {
public:
    static constexpr std::size_t most_inputs = 26;

    TransformCall(Op op, std::size_t inputs) : op_(std::move(op)), inputs_(inputs) {}

    template <Operand T>
    void add(const Buffer<T>& buffer) {
        buffers_.emplace_back(next_name(), buffer);
    }
    template <Operand T>
    void add(const T& value) {
        op_ = op_.with(next_name(), value);
    }
    void add(const Tuning& tuning) { tuning_ = tuning; }

    void run(const Queue& queue, const AnyOutput& out) const;

private:
    std::string next_name();

    Op op_;
    std::size_t inputs_;
    std::size_t named_ = 0;
    std::vector<std::pair<std::string, AnyInput>> buffers_;
    Tuning tuning_;
};

RONDO_API void tabulate(const char* action, const Queue& queue, const AnyOutput& out, const Op& op,
                        const Tuning& tuning);
RONDO_API Op iota_op(const ElementType& type);

}  // namespace detail

/// Writes `op` of the same element of each input to `out`, in one kernel.
///
/// An input is a buffer or a single value. One is `x` in the operator; several are `a`, `b`, ... in their order. The
/// buffers have one size, and that many elements of `out` are written. `out` may be one of them. A Tuning may follow.
template <Operand T, class... Inputs>
void transform(const Queue& queue, const Buffer<T>& out, const Op& op, const Inputs&... inputs) {
    constexpr auto count = (std::size_t{0} + ... + (std::same_as<Inputs, Tuning> ? 0 : 1));
    static_assert(count <= detail::TransformCall::most_inputs, "inputs are named a to z");
    detail::TransformCall call(op, count);
    (call.add(inputs), ...);
    call.run(queue, out);
}

/// Writes `op` of each element's index, the `ulong x`, to `out`.
template <Operand T>
void tabulate(const Queue& queue, const Buffer<T>& out, const Op& op, const Tuning& tuning = {}) {
    detail::tabulate("tabulate", queue, out, op, tuning);
}

/// Writes `first + i * step` to each `out[i]`. Integers wrap.
template <Number T>
void iota(const Queue& queue, const Buffer<T>& out, const std::type_identity_t<T>& first = T(0),
          const std::type_identity_t<T>& step = T(1), const Tuning& tuning = {}) {
    const Op op = detail::iota_op(detail::element_type<T>).with("first", first).with("stride", step);
    detail::tabulate("iota", queue, out, op, tuning);
}

}  // namespace rondo

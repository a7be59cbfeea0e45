#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "rondo/algorithm/kernel_type.hpp"
#include "rondo/argument.hpp"
#include "rondo/detail/any_buffer.hpp"

namespace rondo {

class Op;

namespace detail {

struct OpParameter {
    std::string name;
    const ElementType* type;
    Argument value;
    std::optional<Buffer<const std::byte>> table;  ///< For a buffer.
};

const std::vector<OpParameter>& parameters_of(const Op& op);
const std::vector<std::string>& definitions_of(const Op& op);

}  // namespace detail

/// An operator in OpenCL C: an expression, or a function body with `return`. One input is `x`; several are `a`, `b`,
/// ...
///
///     Op{"max(a, b)"}        Op{"x > limit"}.with("limit", 0.5f)        Op{"int d = a - b; return d * d;"}
///
/// It is compiled at its first use; text that does not compile is a CompileError that quotes it.
class RONDO_API Op {
public:
    explicit Op(std::string code) : code_(std::move(code)) {}

    /// A copy in which `name` is a constant of the value's type. Another value causes no compilation.
    ///
    /// @throws InvalidArgument unless `name` is an identifier.
    template <class T>
        requires(Operand<T> || std::same_as<T, bool>)
    [[nodiscard]] Op with(std::string name, const T& value) const {
        return with_parameter({std::move(name), &detail::element_type<T>, value, std::nullopt});
    }

    /// A copy in which `name` is a `global const T*` to `table`, which must not overlap an output.
    template <Operand T>
    [[nodiscard]] Op with(std::string name, const Buffer<T>& table) const {
        const detail::AnyInput any(table);
        return with_parameter({std::move(name), any.type, any.bytes, any.bytes});
    }

    /// A copy that can use the functions, constants and macros of `source`. Operators of one call may share a source.
    [[nodiscard]] Op with_definitions(std::string source) const;

    const std::string& code() const { return code_; }

private:
    friend const std::vector<detail::OpParameter>& detail::parameters_of(const Op& op);
    friend const std::vector<std::string>& detail::definitions_of(const Op& op);

    Op with_parameter(detail::OpParameter parameter) const;

    std::string code_;
    std::vector<std::string> definitions_;
    std::vector<detail::OpParameter> parameters_;
};

}  // namespace rondo

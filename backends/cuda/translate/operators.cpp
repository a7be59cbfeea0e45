#include "backends/cuda/translate/operators.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "backends/cuda/translate/spelling.hpp"

namespace rondo::backend::cuda {

using language::Operator;
using language::Scalar;

namespace {

std::string infix(Operator op, const Values& operands) {
    if (operands.size() == 1) return fmt::format("({}{})", spelling(op), operands[0].text);
    return fmt::format("({} {} {})", operands[0].text, spelling(op), operands[1].text);
}

/// Add, subtract and multiply: the operations that can wrap, and that can be fused.
bool is_ring_operation(Operator op) {
    return op <= Operator::multiply;
}

std::string_view ring_name(Operator op) {
    constexpr std::array<std::string_view, 3> names = {"add", "sub", "mul"};
    return names[static_cast<std::size_t>(op)];
}

Values widened(Module& module, Values operands, Scalar scalar) {
    for (Value& operand : operands) operand = module.convert(operand, language::Type::number(scalar));
    return operands;
}

std::string truth_text(Module& module, Operator op, const Values& operands) {
    return infix(op, operands[0].type.holds_halves() ? widened(module, operands, Scalar::float32) : operands);
}

std::string real_text(Module& module, const language::Expression& operation, const Values& operands) {
    const Operator op = operation.op;
    const Scalar scalar = operands[0].type.scalar;
    if (scalar == Scalar::float16) {
        if (is_ring_operation(op)) return fmt::format("cl_f16_{}({})", ring_name(op), joined(operands));
        if (op == Operator::negate) return fmt::format("cl_f16_negate({})", operands[0].text);
        return fmt::format("cl_convert<f16, rte>({})", infix(op, widened(module, operands, Scalar::float32)));
    }
    if (operation.may_contract || !is_ring_operation(op)) return infix(op, operands);
    return fmt::format("__{}{}_rn({})", scalar == Scalar::float32 ? 'f' : 'd', ring_name(op), joined(operands));
}

std::string integer_text(Module& module, const language::Expression& operation, Values operands) {
    const Operator op = operation.op;
    const Scalar scalar = operands[0].type.scalar;
    if (op == Operator::shift_left || op == Operator::shift_right) {
        operands[1].text = fmt::format("({} & {})", operands[1].text, 8 * size_of(scalar) - 1);
    }
    // A vector's lanes wrap, and so does any shift; in C++ only unsigned numbers of at least 32 bits are sure to.
    const bool wraps =
        op == Operator::shift_left || (operation.type.is_vector() && (is_ring_operation(op) || op == Operator::negate));
    if (!wraps && scalar >= Scalar::int32) return infix(op, operands);
    if (wraps) operands = widened(module, operands, size_of(scalar) > 4 ? Scalar::uint64 : Scalar::uint32);
    return fmt::format("{}{}", scalar_name(scalar), infix(op, operands));
}

}  // namespace

Value apply_operator(Module& module, const language::Expression& operation, const Values& operands) {
    const language::Type& type = operation.type;
    return module.lanewise(type, operands, [&](const Values& lanes) {
        if (gives_truth(operation.op)) {
            const std::string truth = truth_text(module, operation.op, lanes);
            return type.is_vector() ? fmt::format("{}({} ? -1 : 0)", scalar_name(type.scalar), truth) : "i32" + truth;
        }
        if (lanes[0].type.is(language::TypeKind::pointer)) {
            return (type.is_integer() ? "i64" : "") + infix(operation.op, lanes);
        }
        return type.holds_floats() ? real_text(module, operation, lanes) : integer_text(module, operation, lanes);
    });
}

}  // namespace rondo::backend::cuda

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "language/budget.hpp"
#include "language/parser/syntax.hpp"
#include "language/source.hpp"

namespace rondo::language {

/// Makes expressions by the type rules of OpenCL C: it checks operands, adds their conversions and folds constants.
/// Each function throws CompileError for what the rules forbid.
class Typing {
public:
    using Node = const Expression*;

    Typing(const Source& source, Unit& unit, Budget& memory) : source_(source), unit_(unit), memory_(memory) {}

    /// The state of FP_CONTRACT for the operations made from now on.
    bool may_contract() const { return may_contract_; }
    void set_may_contract(bool allowed) { may_contract_ = allowed; }

    /// A node with no checks but those of the limits.
    Expression* make(ExpressionKind kind, Type type, Location where, std::vector<Node> operands = {});
    Node constant(Type type, Location where, std::vector<std::uint64_t> values);
    Node integer(Scalar scalar, Location where, std::uint64_t value);

    // Conversions.

    /// Reads an object, or turns an array into a pointer.
    Node value(Node operand);
    /// The value, widened to `int` if it is a narrower scalar integer.
    Node promoted(Node operand);
    /// The value as a `bool`.
    Node condition(Node operand);
    /// The conversion of an assignment. `purpose` ends an error's message: "in an assignment".
    Node assigned(Node operand, const Type& type, std::string_view purpose);
    Node cast(Node operand, const Type& type, Location where);
    Node reinterpret(Node operand, const Type& type, Location where);
    /// `(type)(parts...)`.
    Node vector_literal(const Type& type, std::vector<Node> parts, Location where);

    static bool is_null_pointer(const Expression& operand);
    /// Whether `assigned` accepts this value.
    static bool is_assignable(const Expression& operand, const Type& type);

    // Objects and their parts.

    Node variable(const Variable& named, Location where);
    Node string(std::string bytes, Location where);
    Node address(Node operand, Location where);
    Node dereference(Node operand, Location where);
    Node subscript(Node base, Node index, Location where);
    /// A field of a struct or union, or a swizzle.
    Node member(Node base, std::string_view name, Location where);
    void require_modifiable(const Expression& target, Location where) const;

    // Operators.

    Node plus(Node operand, Location where);
    Node unary(Operator op, Node operand, Location where);
    Node binary(Operator op, Node left, Node right, Location where);
    Node conditional(Node test, Node then, Node otherwise, Location where);
    Node comma(Node dropped, Node result, Location where);
    Node assign(Node target, Node operand, Location where);
    /// `target op= operand`, which also stands for `++` and `--`.
    Expression* update(Operator op, Node target, Node operand, Location where);

private:
    /// Converts a value without a check.
    Node convert(Node operand, const Type& type);
    Node splat(Node operand, const Type& type);
    Node join_lanes(const Type& type, std::vector<Node> parts, Location where);

    Node field(Node base, std::size_t index, Location where);
    Node swizzle(Node base, std::vector<std::uint64_t> lanes, Location where);

    /// The type that the usual arithmetic conversions give two numbers.
    Type common_type(const Expression& left, const Expression& right, Location where) const;
    Type common_pointer(const Expression& left, const Expression& right, Location where) const;
    Node operate(Operator op, std::vector<Node> operands, Location where);
    Node logical(Operator op, Node left, Node right, Location where);
    Node pointer_operation(Operator op, Node left, Node right, Location where);
    Node lane_selection(Node test, Node then, Node otherwise, Location where);
    [[noreturn]] void refuse_operands(Operator op, Node left, Node right, Location where) const;

    const Source& source_;
    Unit& unit_;
    Budget& memory_;
    bool may_contract_ = true;
};

}  // namespace rondo::language

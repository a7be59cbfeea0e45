#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "language/parser/arithmetic.hpp"
#include "language/parser/typing.hpp"

namespace rondo::language {
namespace {

bool needs_integers(Operator op) {
    return (op >= Operator::remainder && op <= Operator::bit_xor) || op == Operator::complement;
}

/// Whether a scalar may be widened to a vector of `element`. The standard refuses one of a higher rank; as some
/// compilers let a constant through, so does this if it keeps its value or is a floating-point one among its kind.
bool widens_to(const Expression& scalar, Scalar element) {
    const Scalar from = scalar.type.scalar;
    if (from <= element) return true;
    if (!scalar.is(ExpressionKind::constant)) return false;
    if (is_floating(from)) return is_floating(element);
    return lane_from_bits(scalar.values[0], element) == scalar.values[0];
}

}  // namespace

Typing::Node Typing::plus(Node operand, Location where) {
    operand = promoted(operand);
    if (!operand->type.is(TypeKind::number)) refuse_operands(Operator::add, operand, nullptr, where);
    return operand;
}

Typing::Node Typing::unary(Operator op, Node operand, Location where) {
    operand = promoted(operand);
    if (op == Operator::logical_not && !operand->type.is_vector()) return operate(op, {condition(operand)}, where);
    if (!operand->type.is(TypeKind::number) || (needs_integers(op) && operand->type.holds_floats())) {
        refuse_operands(op, operand, nullptr, where);
    }
    return operate(op, {operand}, where);
}

Typing::Node Typing::binary(Operator op, Node left, Node right, Location where) {
    left = value(left);
    right = value(right);
    const bool on_vectors = left->type.is_vector() || right->type.is_vector();
    if ((op == Operator::logical_and || op == Operator::logical_or) && !on_vectors) {
        return logical(op, left, right, where);
    }
    if (left->type.is(TypeKind::pointer) || right->type.is(TypeKind::pointer)) {
        return pointer_operation(op, left, right, where);
    }
    if (!left->type.is(TypeKind::number) || !right->type.is(TypeKind::number) ||
        (needs_integers(op) && (left->type.holds_floats() || right->type.holds_floats()))) {
        refuse_operands(op, left, right, where);
    }

    if (op == Operator::shift_left || op == Operator::shift_right) {
        if (right->type.is_vector() && right->type.lanes != left->type.lanes) refuse_operands(op, left, right, where);
        left = promoted(left);
        return operate(op, {left, convert(promoted(right), left->type)}, where);
    }
    const Type type = common_type(*left, *right, where);
    // An operand that is a bool counts as 1 here, also beside a vector.
    return operate(op, {convert(promoted(left), type), convert(promoted(right), type)}, where);
}

Typing::Node Typing::conditional(Node test, Node then, Node otherwise, Location where) {
    then = value(then);
    otherwise = value(otherwise);
    if (test->type.is_vector()) return lane_selection(value(test), then, otherwise, where);

    test = condition(test);
    Type type = then->type.unqualified();
    if (then->type.is(TypeKind::nothing) || otherwise->type.is(TypeKind::nothing)) {
        type = Type{};
    } else if (then->type.is(TypeKind::number) && otherwise->type.is(TypeKind::number)) {
        type = common_type(*then, *otherwise, where);
    } else if (then->type.is(TypeKind::pointer) || otherwise->type.is(TypeKind::pointer)) {
        type = common_pointer(*then, *otherwise, where);
    } else if (!same_type(then->type, otherwise->type)) {
        source_.fail(where, fmt::format("the two sides of '?:' have the types '{}' and '{}'", spelling(then->type),
                                        spelling(otherwise->type)));
    }
    then = cast(then, type, where);
    otherwise = cast(otherwise, type, where);
    if (test->is(ExpressionKind::constant)) return test->values[0] != 0 ? then : otherwise;
    return make(ExpressionKind::conditional, type, where, {test, then, otherwise});
}

Typing::Node Typing::comma(Node dropped, Node result, Location where) {
    result = value(result);
    if (dropped->is(ExpressionKind::constant)) return result;
    return make(ExpressionKind::comma, result->type, where, {value(dropped), result});
}

Typing::Node Typing::assign(Node target, Node operand, Location where) {
    require_modifiable(*target, where);
    Expression* node = make(ExpressionKind::assign, target->type.unqualified(), where,
                            {target, assigned(operand, target->type, "in an assignment")});
    node->has_effects = true;
    return node;
}

Expression* Typing::update(Operator op, Node target, Node operand, Location where) {
    require_modifiable(*target, where);
    operand = value(operand);
    const Type type = target->type.unqualified();
    const Node old_value = make(ExpressionKind::placeholder, type, where);
    Expression* given = make(ExpressionKind::placeholder, operand->type, where);
    given->index = 1;

    const Node result = binary(op, old_value, operand->is(ExpressionKind::constant) ? operand : given, where);
    Expression* node =
        make(ExpressionKind::update, type, where, {target, operand, assigned(result, type, "in an assignment")});
    node->has_effects = true;
    return node;
}

Type Typing::common_type(const Expression& left, const Expression& right, Location where) const {
    if (!left.type.is_vector() && !right.type.is_vector()) {
        return Type::number(std::max({left.type.scalar, right.type.scalar, Scalar::int32}));
    }
    const Expression& vector = left.type.is_vector() ? left : right;
    const Expression& other = left.type.is_vector() ? right : left;
    if (other.type.is_vector() ? !same_type(vector.type, other.type) : !widens_to(other, vector.type.scalar)) {
        source_.fail(where, fmt::format("cannot combine '{}' with '{}'; convert one of them explicitly",
                                        spelling(left.type), spelling(right.type)));
    }
    return Type::number(vector.type.scalar, vector.type.lanes);
}

Type Typing::common_pointer(const Expression& left, const Expression& right, Location where) const {
    if (left.type.is(TypeKind::pointer) && (right.type.is_integer() || is_null_pointer(right))) return left.type;
    if (right.type.is(TypeKind::pointer) && (left.type.is_integer() || is_null_pointer(left))) return right.type;
    if (!left.type.is(TypeKind::pointer) || !right.type.is(TypeKind::pointer) ||
        left.type.element->qualifiers.space != right.type.element->qualifiers.space) {
        source_.fail(where, fmt::format("cannot combine '{}' with '{}'", spelling(left.type), spelling(right.type)));
    }
    const Type& target = *left.type.element;
    const Type common = same_type(target, *right.type.element) ? target : Type{}.qualified(target.qualifiers);
    return Type::pointer_to(common.qualified(right.type.element->qualifiers));
}

Typing::Node Typing::operate(Operator op, std::vector<Node> operands, Location where) {
    const Expression& left = *operands.front();
    const Expression& right = *operands.back();
    Type type = Type::number(left.type.scalar, left.type.lanes);
    if (gives_truth(op)) type.scalar = type.is_vector() ? signed_of_size(size_of(type.scalar)) : Scalar::int32;

    if (left.is(ExpressionKind::constant) && right.is(ExpressionKind::constant)) {
        std::vector<std::uint64_t> lanes;
        for (std::size_t lane = 0; lane < type.lanes; ++lane) {
            const auto result = compute_lane(op, left.type.scalar, left.values[lane], right.values[lane]);
            if (result) lanes.push_back(gives_truth(op) && type.is_vector() ? 0 - *result : *result);
        }
        if (lanes.size() == type.lanes) return constant(type, where, std::move(lanes));
    }
    const ExpressionKind kind = operands.size() == 1 ? ExpressionKind::unary : ExpressionKind::binary;
    Expression* node = make(kind, type, where, std::move(operands));
    node->op = op;
    return node;
}

Typing::Node Typing::logical(Operator op, Node left, Node right, Location where) {
    left = condition(left);
    right = condition(right);
    const bool decided = left->is(ExpressionKind::constant) && (left->values[0] != 0) == (op == Operator::logical_or);
    return decided ? promoted(left) : operate(op, {left, right}, where);
}

Typing::Node Typing::pointer_operation(Operator op, Node left, Node right, Location where) {
    if (gives_truth(op)) {
        if (op > Operator::not_equal) refuse_operands(op, left, right, where);
        const Type common = common_pointer(*left, *right, where);
        Expression* node = make(ExpressionKind::binary, Type::number(Scalar::int32), where,
                                {convert(left, common), convert(right, common)});
        node->op = op;
        return node;
    }

    if (op == Operator::add && left->type.is_integer()) std::swap(left, right);
    const bool moves = (op == Operator::add || op == Operator::subtract) && right->type.is_integer();
    const bool measures = op == Operator::subtract && same_type(left->type, right->type);
    if (!moves && !measures) refuse_operands(op, left, right, where);
    const Type& target = *left->type.element;
    if (!target.is_complete() && !target.is(TypeKind::nothing)) {
        source_.fail(where, fmt::format("arithmetic on a pointer to the incomplete type '{}'", spelling(target)));
    }
    Expression* node =
        make(ExpressionKind::binary, moves ? left->type : Type::number(Scalar::int64), where, {left, promoted(right)});
    node->op = op;
    return node;
}

Typing::Node Typing::lane_selection(Node test, Node then, Node otherwise, Location where) {
    Type type;
    if (then->type.is_single_number() && otherwise->type.is_single_number()) {
        type = Type::number(std::max(then->type.scalar, otherwise->type.scalar), test->type.lanes);
    } else if (then->type.is(TypeKind::number) && otherwise->type.is(TypeKind::number)) {
        type = common_type(*then, *otherwise, where);
    }
    if (!test->type.holds_integers() || type.lanes != test->type.lanes || type.size() != test->type.size() ||
        type.scalar == Scalar::boolean) {
        source_.fail(where, fmt::format("a condition of '{}' cannot choose between '{}' and '{}'; it needs integer "
                                        "elements, as many and as wide as theirs",
                                        spelling(test->type), spelling(then->type), spelling(otherwise->type)));
    }
    then = convert(then, type);
    otherwise = convert(otherwise, type);
    if (!test->is(ExpressionKind::constant) || !then->is(ExpressionKind::constant) ||
        !otherwise->is(ExpressionKind::constant)) {
        return make(ExpressionKind::conditional, type, where, {test, then, otherwise});
    }
    std::vector<std::uint64_t> lanes = otherwise->values;
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
        if ((test->values[lane] >> (8 * size_of(type.scalar) - 1) & 1) != 0) lanes[lane] = then->values[lane];
    }
    return constant(type, where, std::move(lanes));
}

void Typing::refuse_operands(Operator op, Node left, Node right, Location where) const {
    const std::string second = right == nullptr ? "" : fmt::format(" and '{}'", spelling(right->type));
    source_.fail(where, fmt::format("'{}' cannot be applied to '{}'{}", spelling(op), spelling(left->type), second));
}

}  // namespace rondo::language

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "language/parser/arithmetic.hpp"
#include "language/parser/typing.hpp"

namespace rondo::language {
namespace {

/// The initialiser of the read-only object that `object` names, where it can be told.
const Expression* known_content(const Expression& object) {
    if (object.is(ExpressionKind::variable)) {
        const Qualifiers& qualifiers = object.type.qualifiers;
        const bool read_only = qualifiers.is_const || qualifiers.space == AddressSpace::constant;
        return read_only && !qualifiers.is_volatile ? object.variable->initializer : nullptr;
    }

    const Expression* whole = nullptr;
    std::size_t position = 0;
    if (object.is(ExpressionKind::member) && !object.operand().type.record->is_union) {
        whole = known_content(object.operand());
        position = object.index;
    } else if (object.is(ExpressionKind::dereference) && object.operand().is(ExpressionKind::binary)) {
        const Expression& sum = object.operand();
        if (sum.op == Operator::add && sum.operand(0).is(ExpressionKind::decay) &&
            sum.operand(1).is(ExpressionKind::constant)) {
            whole = known_content(sum.operand(0).operand());
            position = sum.operand(1).values[0];
        }
    }
    const bool listed = whole != nullptr && whole->is(ExpressionKind::aggregate) && position < whole->operands.size();
    return listed ? whole->operands[position] : nullptr;
}

/// The scalar whose constants stand for those of `type`.
Scalar constant_scalar(const Type& type) {
    if (type.is(TypeKind::number)) return type.scalar;
    return unsigned_of_size(type.size());
}

bool spaces_agree(const Type& from, const Type& to) {
    if (from.element->qualifiers.space != to.element->qualifiers.space) return false;
    const bool nested = from.element->is(TypeKind::pointer) && to.element->is(TypeKind::pointer);
    return !nested || spaces_agree(*from.element, *to.element);
}

std::string_view conversion_advice(const Type& from, const Type& to) {
    if (from.is_vector() && to.is_vector() && from.lanes == to.lanes) return "; use a convert_ or as_ function";
    if (from.is(TypeKind::pointer) && to.is(TypeKind::pointer)) return "; a pointer cannot change its address space";
    return "";
}

}  // namespace

Expression* Typing::make(ExpressionKind kind, Type type, Location where, std::vector<Node> operands) {
    memory_.spend(where, sizeof(Expression) + sizeof(Type) * type.links() + sizeof(Node) * operands.size());
    Expression& node = unit_.expressions.emplace_back();
    node.kind = kind;
    node.type = std::move(type);
    node.location = where;
    node.may_contract = may_contract_;
    node.operands = std::move(operands);
    for (const Node operand : node.operands) {
        if (operand == nullptr) continue;
        node.has_effects |= operand->has_effects;
        node.height = std::max(node.height, operand->height + 1);
    }
    if (node.height > max_expression_height) {
        source_.fail_limit(where, fmt::format("an expression chains more than {} operations; split it into statements",
                                              max_expression_height));
    }
    return &node;
}

Typing::Node Typing::constant(Type type, Location where, std::vector<std::uint64_t> values) {
    memory_.spend(where, sizeof(std::uint64_t), values.size());
    Expression* node = make(ExpressionKind::constant, std::move(type), where);
    node->values = std::move(values);
    return node;
}

Typing::Node Typing::integer(Scalar scalar, Location where, std::uint64_t value) {
    return constant(Type::number(scalar), where, {value});
}

Typing::Node Typing::value(Node operand) {
    const Type& type = operand->type;
    const Location where = operand->location;
    if (type.is(TypeKind::array)) return make(ExpressionKind::decay, Type::pointer_to(*type.element), where, {operand});
    if (!operand->is_lvalue) return operand;
    if (type.is(TypeKind::nothing)) return make(ExpressionKind::convert, Type{}, where, {operand->operands[0]});
    if (!type.is_complete()) source_.fail(where, fmt::format("'{}' is an incomplete type", spelling(type)));

    if (operand->is(ExpressionKind::compound_literal)) return operand->operands[0];
    if (operand->is(ExpressionKind::swizzle)) {
        const Expression& base = operand->operand();
        const Node whole = base.is(ExpressionKind::compound_literal) ? base.operands[0] : known_content(base);
        if (whole != nullptr && whole->is(ExpressionKind::constant)) return swizzle(whole, operand->values, where);
    }
    const Node content = known_content(*operand);
    if (content != nullptr && content->is(ExpressionKind::constant)) {
        return constant(type.unqualified(), where, content->values);
    }
    Expression* load = make(ExpressionKind::load, type.unqualified(), where, {operand});
    load->has_effects |= type.qualifiers.is_volatile;
    return load;
}

Typing::Node Typing::promoted(Node operand) {
    operand = value(operand);
    const bool narrow = operand->type.is_integer() && operand->type.scalar < Scalar::int32;
    return narrow ? convert(operand, Type::number(Scalar::int32)) : operand;
}

Typing::Node Typing::condition(Node operand) {
    operand = value(operand);
    if (!operand->type.is_single_number() && !operand->type.is(TypeKind::pointer)) {
        source_.fail(operand->location, fmt::format("a condition must be a scalar, not '{}'{}", spelling(operand->type),
                                                    operand->type.is_vector() ? "; use any() or all()" : ""));
    }
    return convert(operand, Type::number(Scalar::boolean));
}

bool Typing::is_null_pointer(const Expression& operand) {
    if (!operand.is(ExpressionKind::constant) || operand.values[0] != 0) return false;
    const Type& type = operand.type;
    return type.is_integer() || (type.is(TypeKind::pointer) && type.element->is(TypeKind::nothing) &&
                                 type.element->qualifiers.space == AddressSpace::private_memory);
}

bool Typing::is_assignable(const Expression& operand, const Type& type) {
    const Type& from = operand.type;
    if (same_type(from, type)) return !type.is(TypeKind::nothing);
    switch (type.kind) {
        case TypeKind::number:
            return from.is_single_number() || (type.is_integer() && from.is(TypeKind::pointer));
        case TypeKind::pointer:
            return from.is_integer() || is_null_pointer(operand) ||
                   (from.is(TypeKind::pointer) && spaces_agree(from, type));
        case TypeKind::image:
            return from.is(TypeKind::image) && from.shape == type.shape && from.access == ImageAccess::read_write;
        case TypeKind::sampler:
            return from.is_integer();
        case TypeKind::event:
            return is_null_pointer(operand);
        default:
            return false;
    }
}

Typing::Node Typing::assigned(Node operand, const Type& type, std::string_view purpose) {
    operand = value(operand);
    if (!is_assignable(*operand, type)) {
        source_.fail(operand->location,
                     fmt::format("cannot convert '{}' to '{}' {}{}", spelling(operand->type),
                                 spelling(type.unqualified()), purpose, conversion_advice(operand->type, type)));
    }
    return convert(operand, type);
}

Typing::Node Typing::cast(Node operand, const Type& type, Location where) {
    operand = value(operand);
    if (type.is(TypeKind::nothing)) return make(ExpressionKind::convert, Type{}, where, {operand});
    const bool within_space = type.is(TypeKind::pointer) && operand->type.is(TypeKind::pointer) &&
                              type.element->qualifiers.space == operand->type.element->qualifiers.space;
    return within_space ? convert(operand, type) : assigned(operand, type, "by a cast");
}

Typing::Node Typing::reinterpret(Node operand, const Type& type, Location where) {
    operand = value(operand);
    const Type& from = operand->type;
    const bool has_bits = from.is(TypeKind::pointer) || (from.is(TypeKind::number) && from.scalar != Scalar::boolean);
    if (!has_bits || from.size() != type.size()) {
        source_.fail(where, fmt::format("cannot reinterpret '{}' ({} bytes) as '{}' ({} bytes)", spelling(from),
                                        from.size(), spelling(type), type.size()));
    }
    if (same_type(from, type)) return operand;
    if (!operand->is(ExpressionKind::constant)) return make(ExpressionKind::reinterpret, type, where, {operand});

    const std::size_t from_size = size_of(constant_scalar(from));
    const std::size_t to_size = size_of(type.scalar);
    std::vector<std::uint64_t> lanes(type.lanes);
    for (std::size_t byte = 0; byte < std::min(from_size * from.lanes, to_size * type.lanes); ++byte) {
        const std::uint64_t bits = operand->values[byte / from_size] >> (8 * (byte % from_size)) & 0xFF;
        lanes[byte / to_size] |= bits << (8 * (byte % to_size));
    }
    for (std::uint64_t& lane : lanes) lane = lane_from_bits(lane, type.scalar);
    return constant(type, where, std::move(lanes));
}

Typing::Node Typing::vector_literal(const Type& type, std::vector<Node> parts, Location where) {
    // Unlike a cast, a literal takes a true bool for 1.
    if (parts.size() == 1) return cast(promoted(parts[0]), type, where);
    std::size_t lanes = 0;
    for (Node& part : parts) {
        part = value(part);
        part = assigned(part, Type::number(type.scalar, part->type.lanes), "in a vector literal");
        lanes += part->type.lanes;
    }
    if (lanes != type.lanes) {
        source_.fail(where, fmt::format("a literal of '{}' needs {} elements, not {}", spelling(type.unqualified()),
                                        type.lanes, lanes));
    }
    return join_lanes(type.unqualified(), std::move(parts), where);
}

Typing::Node Typing::convert(Node operand, const Type& type) {
    const Type& from = operand->type;
    if (type.is(TypeKind::image) || (!type.is(TypeKind::pointer) && same_type(from, type))) return operand;
    if (type.is_vector() && !from.is_vector()) return splat(operand, type);
    if (!operand->is(ExpressionKind::constant)) {
        return make(ExpressionKind::convert, type.unqualified(), operand->location, {operand});
    }
    std::vector<std::uint64_t> lanes = operand->values;
    for (std::uint64_t& lane : lanes) lane = convert_lane(lane, constant_scalar(from), constant_scalar(type));
    return constant(type.unqualified(), operand->location, std::move(lanes));
}

Typing::Node Typing::splat(Node operand, const Type& type) {
    // A true bool sets every bit of an integer lane, and gives -1.0 in a floating-point one.
    if (operand->type.scalar == Scalar::boolean) operand = unary(Operator::negate, operand, operand->location);
    return join_lanes(type.unqualified(), {convert(operand, type.lane())}, operand->location);
}

Typing::Node Typing::join_lanes(const Type& type, std::vector<Node> parts, Location where) {
    std::vector<std::uint64_t> lanes;
    for (const Node part : parts) {
        if (!part->is(ExpressionKind::constant)) return make(ExpressionKind::vector, type, where, std::move(parts));
        lanes.insert(lanes.end(), part->values.begin(), part->values.end());
    }
    lanes.resize(type.lanes, std::uint64_t{lanes[0]});
    return constant(type, where, std::move(lanes));
}

}  // namespace rondo::language

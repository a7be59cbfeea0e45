#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <set>
#include <utility>

#include "language/parser/typing.hpp"

namespace rondo::language {
namespace {

/// The lanes that `.name` picks from a vector of `count`; none if it is not a valid swizzle.
std::vector<std::uint64_t> swizzle_lanes(std::string_view name, std::size_t count) {
    std::vector<std::uint64_t> lanes;
    if (name == "lo" || name == "hi" || name == "even" || name == "odd") {
        const std::size_t half = std::bit_ceil(count) / 2;
        const std::size_t step = name == "lo" || name == "hi" ? 1 : 2;
        const std::size_t first = (name == "hi" ? half : 0) + (name == "odd" ? 1 : 0);
        for (std::size_t lane = first; lanes.size() < half; lane += step) {
            lanes.push_back(lane < count ? lane : missing_lane);
        }
        return lanes;
    }

    std::string_view letters = name.find_first_of("xyzw") == 0 ? "xyzw" : "rgba";
    if (name.find_first_of("sS") == 0) {
        letters = "0123456789abcdefABCDEF";
        name.remove_prefix(1);
    }
    for (const char letter : name) {
        std::size_t lane = letters.find(letter);
        if (lane >= 16 && lane < letters.size()) lane -= 6;
        if (lane >= count) return {};
        lanes.push_back(lane);
    }
    if (lanes.size() > 4 && lanes.size() != 8 && lanes.size() != 16) return {};
    return lanes;
}

/// The address of an object reached from a constant pointer, as in the usual `offsetof` macro.
std::optional<std::uint64_t> constant_address(const Expression& object) {
    if (object.is(ExpressionKind::member)) {
        const auto base = constant_address(object.operand());
        if (base) return *base + object.operand().type.record->fields[object.index].offset;
    } else if (object.is(ExpressionKind::dereference)) {
        const Expression& pointer = object.operand();
        if (pointer.is(ExpressionKind::constant)) return pointer.values[0];
        if (pointer.is(ExpressionKind::binary) && pointer.op == Operator::add &&
            pointer.operand(0).is(ExpressionKind::decay) && pointer.operand(1).is(ExpressionKind::constant)) {
            const auto base = constant_address(pointer.operand(0).operand());
            if (base) return *base + pointer.operand(1).values[0] * object.type.size();
        }
    }
    return std::nullopt;
}

}  // namespace

Typing::Node Typing::variable(const Variable& named, Location where) {
    Expression* node = make(ExpressionKind::variable, named.type, where);
    node->variable = &named;
    node->is_lvalue = true;
    return node;
}

Typing::Node Typing::string(std::string bytes, Location where) {
    memory_.spend(where, bytes.size());
    const Type character = Type::number(Scalar::int8).qualified({.space = AddressSpace::constant});
    Expression* node = make(ExpressionKind::string, Type::array_of(character, bytes.size() + 1), where);
    node->text = std::move(bytes);
    node->is_lvalue = true;
    return node;
}

Typing::Node Typing::address(Node operand, Location where) {
    if (operand->is(ExpressionKind::swizzle) || operand->is(ExpressionKind::lane)) {
        source_.fail(where, "cannot take the address of a vector's element");
    }
    if (!operand->is_lvalue || operand->type.is(TypeKind::image) || operand->type.is(TypeKind::sampler)) {
        source_.fail(where, fmt::format("cannot take the address of a value of '{}'", spelling(operand->type)));
    }
    const Type type = Type::pointer_to(operand->type);
    if (const auto known = constant_address(*operand)) return constant(type, where, {*known});
    if (operand->is(ExpressionKind::dereference)) return operand->operands[0];
    return make(ExpressionKind::address, type, where, {operand});
}

Typing::Node Typing::dereference(Node operand, Location where) {
    operand = value(operand);
    if (!operand->type.is(TypeKind::pointer)) {
        source_.fail(where, fmt::format("cannot dereference '{}', which is not a pointer", spelling(operand->type)));
    }
    Expression* node = make(ExpressionKind::dereference, *operand->type.element, where, {operand});
    node->is_lvalue = true;
    return node;
}

Typing::Node Typing::subscript(Node base, Node index, Location where) {
    if (base->type.is_integer()) std::swap(base, index);
    index = promoted(index);
    const bool indexable = base->type.is(TypeKind::pointer) || base->type.is(TypeKind::array) || base->type.is_vector();
    if (!indexable || !index->type.is_integer()) {
        source_.fail(where, fmt::format("cannot index '{}' with '{}'", spelling(base->type), spelling(index->type)));
    }
    if (!base->type.is_vector()) return dereference(binary(Operator::add, base, index, where), where);

    if (index->is(ExpressionKind::constant) && index->values[0] < base->type.lanes) {
        return swizzle(base, index->values, where);
    }
    if (base->is(ExpressionKind::swizzle)) base = value(base);
    Expression* node =
        make(ExpressionKind::lane, base->type.lane().qualified(base->type.qualifiers), where, {base, index});
    node->is_lvalue = base->is_lvalue;
    return node;
}

Typing::Node Typing::member(Node base, std::string_view name, Location where) {
    if (base->type.is_vector()) {
        std::vector<std::uint64_t> lanes = swizzle_lanes(name, base->type.lanes);
        if (!lanes.empty()) return swizzle(base, std::move(lanes), where);
    } else if (base->type.is(TypeKind::record)) {
        const std::vector<std::size_t> path = base->type.record->path_to(name);
        for (const std::size_t index : path) base = field(base, index, where);
        if (!path.empty()) return base;
    }
    source_.fail(where, fmt::format("'{}' has no member '{}'", spelling(base->type.unqualified()), name));
}

void Typing::require_modifiable(const Expression& target, Location where) const {
    const Type& type = target.type;
    if (!target.is_lvalue) source_.fail(where, "this expression cannot be assigned to");
    if (type.qualifiers.is_const || type.qualifiers.space == AddressSpace::constant) {
        source_.fail(where, fmt::format("cannot write to read-only '{}'", spelling(type)));
    }
    if (type.is(TypeKind::array) || type.is(TypeKind::image) || type.is(TypeKind::sampler) || !type.is_complete()) {
        source_.fail(where, fmt::format("cannot assign to '{}'", spelling(type)));
    }
    if (type.is(TypeKind::record) &&
        std::ranges::any_of(type.record->fields, [](const Field& part) { return part.type.qualifiers.is_const; })) {
        source_.fail(where, fmt::format("cannot assign to '{}', which has a const member", spelling(type)));
    }
    if (target.is(ExpressionKind::swizzle) &&
        std::set(target.values.begin(), target.values.end()).size() != target.values.size()) {
        source_.fail(where, "cannot assign to a swizzle that names an element twice");
    }
}

Typing::Node Typing::field(Node base, std::size_t index, Location where) {
    const Type type = base->type.record->fields[index].type.qualified(base->type.qualifiers);
    Expression* node = make(ExpressionKind::member, type, where, {base});
    node->index = index;
    node->is_lvalue = base->is_lvalue;
    return node;
}

Typing::Node Typing::swizzle(Node base, std::vector<std::uint64_t> lanes, Location where) {
    const Type type = Type::number(base->type.scalar, lanes.size()).qualified(base->type.qualifiers);
    if (base->is(ExpressionKind::constant)) {
        for (std::uint64_t& lane : lanes) lane = lane == missing_lane ? 0 : base->values[lane];
        return constant(type, where, std::move(lanes));
    }
    if (base->is(ExpressionKind::swizzle)) {
        for (std::uint64_t& lane : lanes) lane = lane == missing_lane ? missing_lane : base->values[lane];
        base = base->operands[0];
    }
    Expression* node = make(ExpressionKind::swizzle, type, where, {base});
    node->values = std::move(lanes);
    node->is_lvalue = base->is_lvalue;
    return node;
}

}  // namespace rondo::language

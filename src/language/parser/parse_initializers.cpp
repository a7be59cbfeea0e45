// Initialisers. Designators and left-out braces are resolved here, so an aggregate lists its elements in order.

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "language/parser/arithmetic.hpp"
#include "language/parser/parser.hpp"

namespace rondo::language {
namespace {

/// What an element costs that an initialiser reaches or passes over: its place in a list that grows, and its text.
constexpr std::size_t slot_bytes = 32;

std::size_t element_count(const Type& aggregate) {
    if (aggregate.is(TypeKind::record)) return aggregate.record->fields.size();
    return aggregate.length.value_or(std::numeric_limits<std::size_t>::max());
}

const Type& element_type(const Type& aggregate, std::size_t position) {
    return aggregate.is(TypeKind::record) ? aggregate.record->fields[position].type : *aggregate.element;
}

bool is_union(const Type& type) {
    return type.is(TypeKind::record) && type.record->is_union;
}

std::size_t position_after(const Type& aggregate, std::size_t position) {
    return is_union(aggregate) ? element_count(aggregate) : position + 1;
}

bool holds_characters(const Type& type) {
    return type.is(TypeKind::array) && type.element->is_integer() && type.element->size() == 1;
}

/// Whether `given` initialises all of an aggregate rather than its first element.
bool fills_whole(const Expression& given, const Type& aggregate) {
    if (aggregate.is(TypeKind::record)) return same_type(given.type, aggregate);
    if (given.is(ExpressionKind::string)) return holds_characters(aggregate);
    return given.is(ExpressionKind::compound_literal) && same_type(given.type, aggregate);
}

bool has_fixed_address(const Expression& object) {
    switch (object.kind) {
        case ExpressionKind::string:
            return true;
        case ExpressionKind::variable:
            return object.variable->is_static;
        case ExpressionKind::member:
            return has_fixed_address(object.operand());
        case ExpressionKind::dereference:
            return is_known_before_run(object.operand());
        default:
            return false;
    }
}

}  // namespace

bool is_known_before_run(const Expression& value) {
    switch (value.kind) {
        case ExpressionKind::constant:
            return true;
        case ExpressionKind::address:
        case ExpressionKind::decay:
            return has_fixed_address(value.operand());
        case ExpressionKind::convert:
        case ExpressionKind::binary:
            if (!value.type.is(TypeKind::pointer)) return false;
            [[fallthrough]];
        case ExpressionKind::aggregate:
            return std::ranges::all_of(
                value.operands, [](const Expression* part) { return part == nullptr || is_known_before_run(*part); });
        default:
            return false;
    }
}

Parser::Node Parser::parse_initializer(const Type& type) {
    const Nested nested(*this);
    if (!tokens_.at("{")) return initial_value(parse_assignment(), type);
    if (!type.is_complete() && !type.is(TypeKind::array)) {
        source_.fail(tokens_.location(), fmt::format("'{}' is an incomplete type", spelling(type)));
    }
    return type.is_aggregate() ? parse_aggregate(type) : parse_braced_number(type);
}

Parser::Node Parser::parse_braced_number(const Type& type) {
    const Location where = tokens_.take().location;
    std::vector<Node> parts;
    std::size_t lanes = 0;
    while (!tokens_.at("}")) {
        const Node part =
            tokens_.at("{") ? parse_initializer(type.is_vector() ? type.lane() : type) : parse_assignment();
        if (lanes < type.lanes) parts.push_back(part);
        lanes += part->type.lanes;
        if (!tokens_.accept(",")) break;
    }
    tokens_.expect("}");
    for (; lanes < type.lanes; ++lanes) parts.push_back(typing_.integer(Scalar::int32, where, 0));
    return type.is_vector() ? typing_.vector_literal(type, std::move(parts), where) : initial_value(parts[0], type);
}

Parser::Node Parser::parse_aggregate(const Type& type) {
    const Location where = tokens_.take().location;
    if (holds_characters(type) && tokens_.at(TokenKind::string) && tokens_.peek(1).text != "[") {
        const Node text = initial_value(parse_assignment(), type);
        tokens_.accept(",");
        tokens_.expect("}");
        return text;
    }

    Expression* whole = typing_.make(ExpressionKind::aggregate, type.unqualified(), where);
    std::vector<Slot> path = {{whole, 0}};
    while (!tokens_.at("}")) {
        if (tokens_.at(".") || tokens_.at("[")) parse_designators(path);
        parse_element(path);
        if (!tokens_.accept(",")) break;
    }
    tokens_.expect("}");
    if (type.is(TypeKind::array) && !type.length) whole->type.length = whole->operands.size();
    return whole;
}

void Parser::parse_designators(std::vector<Slot>& path) {
    path.resize(1);
    while (true) {
        const Location where = tokens_.location();
        const Type& type = path.back().aggregate->type;
        std::vector<std::size_t> positions;
        if (tokens_.accept(".")) {
            const Token& name = expect_name();
            if (type.is(TypeKind::record)) positions = type.record->path_to(name.text);
        } else {
            tokens_.expect("[");
            const std::size_t index = parse_size("an index in a designator");
            tokens_.expect("]");
            if (type.is(TypeKind::array) && index < element_count(type)) positions = {index};
        }
        if (positions.empty()) source_.fail(where, fmt::format("'{}' has no such element", spelling(type)));

        for (std::size_t step = 0; step < positions.size(); ++step) {
            if (step > 0) enter_element(path);
            path.back().position = positions[step];
        }
        if (!tokens_.at(".") && !tokens_.at("[")) break;
        enter_element(path);
    }
    tokens_.expect("=");
}

void Parser::parse_element(std::vector<Slot>& path) {
    const auto is_full = [&] { return path.back().position >= element_count(path.back().aggregate->type); };
    const auto next_type = [&]() -> const Type& {
        return element_type(path.back().aggregate->type, path.back().position);
    };
    const auto advance = [&] {
        path.back().position = position_after(path.back().aggregate->type, path.back().position);
    };
    while (path.size() > 1 && is_full()) {
        path.pop_back();
        advance();
    }
    if (is_full()) {
        // Compilers drop a surplus element, with a warning.
        if (tokens_.at("{")) {
            tokens_.skip_group();
        } else {
            parse_assignment();
        }
        return;
    }

    Node element = nullptr;
    if (tokens_.at("{")) {
        element = parse_initializer(next_type());
    } else {
        const Node given = parse_assignment();
        while (next_type().is_aggregate() && !fills_whole(*given, next_type())) enter_element(path);
        element = initial_value(given, next_type());
    }
    set_element(path.back(), element);
    for (std::size_t level = 0; level < path.size(); ++level) {
        Expression& aggregate = *path[level].aggregate;
        aggregate.has_effects |= element->has_effects;
        aggregate.height = std::max(aggregate.height, element->height + static_cast<unsigned>(path.size() - level));
    }
    advance();
}

void Parser::enter_element(std::vector<Slot>& path) {
    const Slot slot = path.back();
    const Expression& outer = *slot.aggregate;
    const Type& type = element_type(outer.type, slot.position);
    if (!type.is_aggregate() || element_count(type) == 0) {
        source_.fail(tokens_.location(), fmt::format("'{}' has no elements to initialise", spelling(type)));
    }

    Node earlier = nullptr;
    if (is_union(outer.type)) {
        if (!outer.operands.empty() && outer.index == slot.position) earlier = outer.operands[0];
    } else if (slot.position < outer.operands.size()) {
        earlier = outer.operands[slot.position];
    }
    Expression* inner = typing_.make(ExpressionKind::aggregate, type.unqualified(), tokens_.location());
    if (earlier != nullptr) {
        // Compilers differ in whether the rest of the earlier value stays.
        if (!earlier->is(ExpressionKind::aggregate)) {
            source_.fail(tokens_.location(),
                         "this initialises a part of what already has a value; assign it afterwards");
        }
        memory_.spend(tokens_.location(), sizeof(Node), earlier->operands.size());
        *inner = *earlier;
    }
    set_element(slot, inner);
    path.push_back({inner, 0});
}

void Parser::set_element(const Slot& slot, Node element) {
    Expression& aggregate = *slot.aggregate;
    if (!element_type(aggregate.type, slot.position).is_complete()) {
        source_.fail(element->location, "a member array without a size cannot be initialised");
    }
    if (is_union(aggregate.type)) {
        aggregate.index = slot.position;
        aggregate.operands = {element};
        return;
    }
    if (slot.position >= aggregate.operands.size()) {
        memory_.spend(element->location, slot_bytes, slot.position - aggregate.operands.size() + 1);
        aggregate.operands.resize(slot.position + 1);
    }
    aggregate.operands[slot.position] = element;
}

void Parser::spend_on_copy(const Expression& initializer, Location where) {
    memory_.spend(where, sizeof(Expression) + slot_bytes * initializer.operands.size());
    for (const Node part : initializer.operands) {
        if (part != nullptr) spend_on_copy(*part, where);
    }
}

Parser::Node Parser::initial_value(Node given, const Type& type) {
    if (type.is(TypeKind::record) && given->is(ExpressionKind::variable) && given->variable->is_static &&
        given->variable->initializer != nullptr) {
        spend_on_copy(*given->variable->initializer, given->location);
        given = given->variable->initializer;
    }
    if (!type.is(TypeKind::array)) return typing_.assigned(given, type, "in an initialiser");
    if (!fills_whole(*given, type)) source_.fail(given->location, "an array's initialiser needs braces");
    if (given->is(ExpressionKind::compound_literal)) return given->operands[0];

    const std::size_t length = type.length.value_or(given->text.size() + 1);
    const Scalar scalar = type.element->scalar;
    std::vector<Node> characters;
    for (const char byte : std::string_view(given->text).substr(0, length)) {
        const std::uint64_t lane = convert_lane(static_cast<unsigned char>(byte), Scalar::uint8, scalar);
        characters.push_back(typing_.integer(scalar, given->location, lane));
    }
    return typing_.make(ExpressionKind::aggregate, Type::array_of(*type.element, length), given->location,
                        std::move(characters));
}

}  // namespace rondo::language

// The part of a declaration around its name: pointers, arrays and parameter lists.

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

#include "language/parser/parser.hpp"

namespace rondo::language {

Parser::Declarator Parser::parse_declarator(const Specifiers& specifiers) {
    Declarator declarator{.location = tokens_.location(), .type = specifiers.type, .attributes = specifiers.attributes};
    std::vector<Derivation> steps = parse_derivations(declarator);
    if (depth_ == ParseDepth::outline &&
        (tokens_.accept("asm") || tokens_.accept("__asm__") || tokens_.accept("__asm"))) {
        tokens_.skip_group();
    }
    parse_attributes(declarator.attributes);
    apply_vector_attributes(declarator);
    for (Derivation& step : steps) derive(declarator, std::move(step));
    // `typeof(&x)` adds to a type with no derivation.
    check_type_limits(declarator.type, declarator.location);
    memory_.spend(declarator.location, sizeof(Declarator) + sizeof(Symbol) + sizeof(Type) * declarator.type.links());
    return declarator;
}

std::vector<Parser::Derivation> Parser::parse_derivations(Declarator& declarator) {
    const Nested nested(*this);
    std::vector<Derivation> steps;
    parse_attributes(declarator.attributes);
    while (tokens_.accept("*")) {
        check_type_depth(steps.size(), tokens_.location());
        Derivation& pointer = steps.emplace_back();
        do {
            parse_attributes(declarator.attributes);
        } while (accept_qualifier(pointer.qualifiers));
    }

    std::vector<Derivation> inner;
    if (at_name()) {
        declarator.name_token = tokens_.position();
        declarator.location = tokens_.location();
        declarator.name = tokens_.take().text;
    } else if (tokens_.at("(") && tokens_.peek(1).text != ")" && !starts_type(tokens_.peek(1))) {
        tokens_.take();
        inner = parse_derivations(declarator);
        tokens_.expect(")");
    }

    // Suffixes bind from the right, and before what the parentheses held.
    const auto pointers = static_cast<std::ptrdiff_t>(steps.size());
    while (tokens_.at("[") || tokens_.at("(")) {
        check_type_depth(steps.size() + inner.size(), tokens_.location());
        steps.push_back(tokens_.at("[") ? parse_array_suffix() : parse_parameter_list());
    }
    std::reverse(steps.begin() + pointers, steps.end());
    std::ranges::move(inner, std::back_inserter(steps));
    return steps;
}

Parser::Derivation Parser::parse_array_suffix() {
    Derivation array{.kind = Derivation::Kind::array};
    tokens_.expect("[");
    // A parameter may qualify the pointer that it becomes.
    while (accept_qualifier(array.qualifiers) || tokens_.accept("static")) {
    }
    if (!tokens_.at("]")) array.length = parse_size("an array's size");
    tokens_.expect("]");
    return array;
}

Parser::Derivation Parser::parse_parameter_list() {
    const Scoped scoped(*this);
    Derivation function{.kind = Derivation::Kind::function};
    FunctionOutline& outline = function.parameters.outline;
    outline.parameter_list.begin = tokens_.position() + 1;
    tokens_.expect("(");
    if (tokens_.at("void") && tokens_.peek(1).text == ")") tokens_.take();
    if (!tokens_.at(")")) {
        do {
            if (tokens_.at("...")) {
                function.parameters.is_variadic = true;
                tokens_.take();
                break;
            }
            function.parameters.variables.push_back(parse_parameter(outline));
            check_list_length(outline.parameters.size(), "a function", "parameters");
        } while (tokens_.accept(","));
    }
    outline.parameter_list.end = tokens_.position();
    tokens_.expect(")");
    return function;
}

Variable* Parser::parse_parameter(FunctionOutline& outline) {
    const std::size_t begin = tokens_.position();
    Declarator declarator = parse_declarator(parse_specifiers());
    outline.parameters.push_back({{begin, tokens_.position()}, declarator.name_token});

    Type& type = declarator.type;
    if (type.is(TypeKind::array)) type = Type::pointer_to(*type.element);
    if (declarator.parameters) source_.fail(declarator.location, "OpenCL C has no pointers to functions");
    if (type.is(TypeKind::nothing)) source_.fail(declarator.location, "a parameter cannot be void");
    if (type.qualifiers.space != AddressSpace::private_memory && !type.is(TypeKind::image)) {
        source_.fail(declarator.location,
                     fmt::format("the parameter '{}' cannot itself be {}; only what a pointer points to can",
                                 declarator.name, spelling(type.qualifiers.space)));
    }
    Variable& variable = new_variable(declarator);
    if (!declarator.name.empty()) declare(declarator.name, declarator.location, {.variable = &variable});
    return &variable;
}

void Parser::derive(Declarator& declarator, Derivation step) {
    Type& type = declarator.type;
    const Location where = declarator.location;
    if (declarator.parameters) source_.fail(where, "OpenCL C has no pointers to functions");
    if (step.kind == Derivation::Kind::function) {
        if (type.is(TypeKind::array)) source_.fail(where, "a function cannot return an array");
        declarator.parameters = std::move(step.parameters);
        return;
    }

    if (type.is(TypeKind::image) || type.is(TypeKind::sampler)) {
        source_.fail(where, fmt::format("there are no pointers to or arrays of '{}'", spelling(type)));
    }
    if (step.kind == Derivation::Kind::pointer) {
        type = Type::pointer_to(type).qualified(step.qualifiers);
    } else {
        if (!type.is_complete()) {
            source_.fail(where, fmt::format("an array cannot hold the incomplete type '{}'", spelling(type)));
        }
        if (step.length.value_or(0) > max_type_size / std::max<std::size_t>(type.size(), 1)) {
            source_.fail_limit(where, fmt::format("this array is larger than the limit of {} bytes", max_type_size));
        }
        type = Type::array_of(type, step.length);
    }
    check_type_limits(type, where);
}

void Parser::apply_vector_attributes(Declarator& declarator) const {
    const Attributes& attributes = declarator.attributes;
    if (attributes.vector_lanes == 0 && attributes.vector_bytes == 0) return;
    Type& type = declarator.type;
    const std::size_t lanes = std::max(attributes.vector_lanes, attributes.vector_bytes / size_of(type.scalar));
    const bool known_width = lanes == 3 || (lanes >= 2 && lanes <= 16 && std::has_single_bit(lanes));
    if (!type.is_single_number() || type.scalar == Scalar::boolean || !known_width) {
        source_.fail(declarator.location, "a vector holds 2, 3, 4, 8 or 16 numbers");
    }
    type.lanes = static_cast<std::uint8_t>(lanes);
}

void Parser::check_type_depth(std::size_t depth, Location where) const {
    if (depth > max_nesting) {
        source_.fail_limit(where, fmt::format("this type is nested more than {} levels deep; flatten it", max_nesting));
    }
}

void Parser::check_type_limits(const Type& type, Location where) const {
    check_type_depth(type.depth(), where);
    if (type.size() > max_type_size) {
        source_.fail_limit(where, fmt::format("this type is larger than the limit of {} bytes", max_type_size));
    }
}

Type Parser::parse_type_name() {
    Declarator declarator = parse_declarator(parse_specifiers());
    if (!declarator.name.empty() || declarator.parameters) {
        source_.fail(declarator.location, "expected a type without a name");
    }
    return std::move(declarator.type);
}

}  // namespace rondo::language

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "language/parser/literals.hpp"
#include "language/parser/parser.hpp"

namespace rondo::language {
namespace {

bool is_measure(std::string_view word) {
    return word == "sizeof" || word == "vec_step" || word == "_Alignof" || word == "__alignof__" || word == "__alignof";
}

}  // namespace

Parser::Node Parser::parse_expression() {
    Node result = parse_assignment();
    while (tokens_.at(",")) {
        const Location where = tokens_.take().location;
        result = typing_.comma(result, parse_assignment(), where);
    }
    return result;
}

Parser::Node Parser::parse_assignment() {
    const Node target = parse_conditional();
    const Token& token = tokens_.peek();
    if (token.kind != TokenKind::punctuator || !token.text.ends_with('=')) return target;

    const Nested nested(*this);
    tokens_.take();
    const Node operand = parse_assignment();
    const auto compound = binary_operator(std::string_view(token.text).substr(0, token.text.size() - 1));
    if (!compound) return typing_.assign(target, operand, token.location);
    return typing_.update(compound->op, target, operand, token.location);
}

Parser::Node Parser::parse_conditional() {
    const Node test = parse_binary(1);
    if (!tokens_.at("?")) return test;

    const Nested nested(*this);
    const Location where = tokens_.take().location;
    // GNU's `a ?: b` becomes `a ? a : b`, so `a` must be safe and cheap to repeat.
    constexpr unsigned max_repeated_height = 12;
    if (tokens_.at(":") && (test->has_effects || test->height > max_repeated_height)) {
        source_.fail(where, "'?:' without a middle operand needs a simple condition; put it in a variable");
    }
    const Node then = tokens_.at(":") ? test : parse_expression();
    tokens_.expect(":");
    return typing_.conditional(test, then, parse_conditional(), where);
}

Parser::Node Parser::parse_binary(int lowest_precedence) {
    Node left = parse_unary();
    while (true) {
        const auto found = binary_operator(tokens_.peek().text);
        if (!found || found->precedence < lowest_precedence) return left;
        const Location where = tokens_.take().location;
        left = typing_.binary(found->op, left, parse_binary(found->precedence + 1), where);
    }
}

Parser::Node Parser::parse_unary() {
    const Nested nested(*this);
    const Location where = tokens_.location();
    if (tokens_.at("++") || tokens_.at("--")) {
        const Operator op = tokens_.take().text == "++" ? Operator::add : Operator::subtract;
        return typing_.update(op, parse_unary(), typing_.integer(Scalar::int32, where, 1), where);
    }
    if (tokens_.accept("&")) return typing_.address(parse_unary(), where);
    if (tokens_.accept("*")) return typing_.dereference(parse_unary(), where);
    if (tokens_.accept("+")) return typing_.plus(parse_unary(), where);
    for (const Operator op : {Operator::negate, Operator::complement, Operator::logical_not}) {
        if (tokens_.accept(spelling(op))) return typing_.unary(op, parse_unary(), where);
    }
    if (tokens_.accept("__extension__")) return parse_unary();
    if (is_measure(tokens_.peek().text)) return parse_measure();
    if (tokens_.at("(") && starts_type(tokens_.peek(1))) return parse_cast();
    return parse_postfix(parse_primary());
}

Parser::Node Parser::parse_cast() {
    const Location where = tokens_.take().location;
    const Type type = parse_type_name();
    tokens_.expect(")");
    if (tokens_.at("{")) return parse_postfix(parse_compound_literal(type));
    if (type.is_vector() && tokens_.at("(") && !starts_type(tokens_.peek(1)) && tokens_.peek(1).text != "{") {
        return parse_postfix(typing_.vector_literal(type, parse_arguments(), where));
    }
    return typing_.cast(parse_unary(), type, where);
}

Parser::Node Parser::parse_measure() {
    const Unevaluated unevaluated(*this);
    const Token& word = tokens_.take();
    Type type;
    std::size_t stated_alignment = 0;
    if (tokens_.at("(") && starts_type(tokens_.peek(1))) {
        tokens_.take();
        type = parse_type_name();
        tokens_.expect(")");
        if (tokens_.at("{")) type = parse_postfix(parse_compound_literal(type))->type;
    } else {
        const Node operand = parse_unary();
        type = operand->type;
        if (operand->is(ExpressionKind::variable)) stated_alignment = operand->variable->stated_alignment;
    }

    const bool counts_lanes = word.text == "vec_step";
    if (!type.is(TypeKind::nothing) && (counts_lanes ? !type.is(TypeKind::number) : !type.is_complete())) {
        source_.fail(word.location, fmt::format("'{}' cannot be applied to '{}'", word.text, spelling(type)));
    }
    if (counts_lanes) return typing_.integer(Scalar::int32, word.location, std::bit_ceil(std::size_t{type.lanes}));
    const std::size_t bytes = word.text == "sizeof" ? type.size() : std::max(type.alignment(), stated_alignment);
    return typing_.integer(Scalar::uint64, word.location, bytes);
}

Parser::Node Parser::parse_postfix(Node operand) {
    while (true) {
        const Location where = tokens_.location();
        if (tokens_.accept("[")) {
            operand = typing_.subscript(operand, parse_expression(), where);
            tokens_.expect("]");
        } else if (tokens_.accept(".")) {
            operand = typing_.member(operand, expect_name().text, where);
        } else if (tokens_.accept("->")) {
            operand = typing_.member(typing_.dereference(operand, where), expect_name().text, where);
        } else if (tokens_.at("++") || tokens_.at("--")) {
            const Operator op = tokens_.take().text == "++" ? Operator::add : Operator::subtract;
            Expression* update = typing_.update(op, operand, typing_.integer(Scalar::int32, where, 1), where);
            update->gives_old_value = true;
            operand = update;
        } else if (tokens_.at("(")) {
            source_.fail(where, fmt::format("a value of '{}' cannot be called", spelling(operand->type)));
        } else {
            return operand;
        }
    }
}

Parser::Node Parser::parse_primary() {
    const Token& token = tokens_.peek();
    if (token.kind == TokenKind::number || token.kind == TokenKind::character) {
        tokens_.take();
        const NumberLiteral literal = token.kind == TokenKind::number ? read_number_literal(source_, token)
                                                                      : read_character_literal(source_, token);
        return typing_.constant(Type::number(literal.scalar), token.location, {literal.lane});
    }
    if (token.kind == TokenKind::string) return typing_.string(parse_strings(), token.location);
    if (tokens_.accept("true")) return typing_.integer(Scalar::boolean, token.location, 1);
    if (tokens_.accept("false")) return typing_.integer(Scalar::boolean, token.location, 0);
    if (at_name()) return parse_identifier();
    if (!tokens_.accept("(")) tokens_.fail_expecting("an expression");
    if (at_name() && tokens_.peek(1).text == ")" && tokens_.peek(2).text == "(") {
        // `(max)(a, b)`
        const Token& name = tokens_.take();
        tokens_.take();
        return parse_call(name);
    }
    const Node inner = tokens_.at("{") ? parse_statement_expression() : parse_expression();
    tokens_.expect(")");
    return inner;
}

Parser::Node Parser::parse_identifier() {
    const Token& name = tokens_.take();
    const Symbol* symbol = find_symbol(name.text);
    if (symbol != nullptr && symbol->variable != nullptr) return typing_.variable(*symbol->variable, name.location);
    if (symbol != nullptr && symbol->enumerator != nullptr) {
        return typing_.constant(symbol->enumerator->type, name.location, symbol->enumerator->values);
    }
    if (find_type(name.text)) source_.fail(name.location, fmt::format("'{}' is a type, not a value", name.text));
    if (tokens_.at("(")) return parse_call(name);
    if (symbol != nullptr) source_.fail(name.location, "OpenCL C has no pointers to functions");
    if ((name.text == "__func__" || name.text == "__FUNCTION__") && body_.function != nullptr) {
        return typing_.string(body_.function->name, name.location);
    }
    source_.fail(name.location, fmt::format("'{}' is not declared", name.text));
}

Parser::Node Parser::parse_compound_literal(const Type& type) {
    const Location where = tokens_.location();
    const Node content = parse_initializer(type);
    Expression* object =
        typing_.make(ExpressionKind::compound_literal, content->type.qualified(type.qualifiers), where, {content});
    object->is_lvalue = true;
    return object;
}

std::vector<Parser::Node> Parser::parse_arguments() {
    std::vector<Node> arguments;
    tokens_.expect("(");
    if (tokens_.accept(")")) return arguments;
    do {
        arguments.push_back(typing_.value(parse_assignment()));
    } while (tokens_.accept(","));
    tokens_.expect(")");
    return arguments;
}

std::string Parser::parse_strings() {
    if (!tokens_.at(TokenKind::string)) tokens_.fail_expecting("a string");
    std::string bytes;
    while (tokens_.at(TokenKind::string)) bytes += read_string_literal(source_, tokens_.take());
    return bytes;
}

Parser::Node Parser::parse_integer_constant(std::string_view what) {
    const Location where = tokens_.location();
    const Node value = typing_.value(parse_conditional());
    if (!value->is(ExpressionKind::constant) || !value->type.is_integer()) {
        source_.fail(where, fmt::format("{} must be an integer constant", what));
    }
    return value;
}

std::size_t Parser::parse_size(std::string_view what) {
    const Node size = parse_integer_constant(what);
    if (is_signed(size->type.scalar) && static_cast<std::int64_t>(size->values[0]) < 0) {
        source_.fail(size->location, fmt::format("{} cannot be negative", what));
    }
    return size->values[0];
}

}  // namespace rondo::language

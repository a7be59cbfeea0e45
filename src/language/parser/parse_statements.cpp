#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "language/parser/parser.hpp"

namespace rondo::language {
namespace {

constexpr std::string_view statement_expression_note = "; a jump cannot enter or leave '({ ... })'";

/// The height of the tallest expression in `statement`.
unsigned statement_height(const Statement& statement) {
    unsigned height = 0;
    if (statement.variable != nullptr && statement.variable->initializer != nullptr) {
        height = statement.variable->initializer->height;
    }
    for (const Expression* expression : statement.expressions) {
        if (expression != nullptr) height = std::max(height, expression->height);
    }
    for (const Statement* child : statement.children) height = std::max(height, statement_height(*child));
    return height + 1;
}

}  // namespace

Statement* Parser::new_statement(StatementKind kind, Location where) {
    memory_.spend(where, sizeof(Statement));
    return &unit_.statements.emplace_back(Statement{.kind = kind, .location = where});
}

void Parser::parse_body(Function& function) {
    const Scoped scoped(*this);
    body_ = {.function = &function};
    if (!function.result.is_complete() && !function.result.is(TypeKind::nothing)) {
        source_.fail(function.location, fmt::format("'{}' returns an incomplete type", function.name));
    }
    for (const Variable* parameter : function.parameters) {
        if (!parameter->type.is_complete()) {
            source_.fail(parameter->location, fmt::format("'{}' has an incomplete type", parameter->name));
        }
        if (parameter->name.empty()) continue;
        declare(parameter->name, parameter->location, {.variable = &unit_.variables[parameter->id]});
    }
    function.body = parse_block();
    check_labels();
    body_ = {};
}

Statement* Parser::parse_block() {
    const bool outer_contraction = typing_.may_contract();
    Statement* block = new_statement(StatementKind::block, tokens_.location());
    tokens_.expect("{");
    while (!tokens_.at("}")) block->children.push_back(parse_statement());
    apply_pragmas();
    typing_.set_may_contract(outer_contraction);
    tokens_.take();
    return block;
}

const Statement* Parser::parse_statement() {
    const Nested nested(*this);
    const Statement* label = accept_label();
    if (label == nullptr) return parse_unlabeled_statement();

    body_.function->has_labels = true;
    Statement* sequence = new_statement(StatementKind::sequence, label->location);
    for (; label != nullptr; label = accept_label()) sequence->children.push_back(label);
    if (!tokens_.at("}")) sequence->children.push_back(parse_unlabeled_statement());
    return sequence;
}

const Statement* Parser::parse_unlabeled_statement() {
    const Location where = tokens_.location();
    const std::size_t begin = tokens_.position();
    Attributes attributes{.unroll = apply_pragmas()};
    parse_attributes(attributes);
    if (tokens_.at("for") || tokens_.at("while") || tokens_.at("do")) return parse_loop(attributes.unroll);
    if (tokens_.accept(";")) return new_statement(StatementKind::sequence, where);
    if (tokens_.at("{")) {
        const Scoped scoped(*this);
        return parse_block();
    }
    if (tokens_.at("if")) return parse_if();
    if (tokens_.at("switch")) return parse_switch();
    if (tokens_.at("break") || tokens_.at("continue") || tokens_.at("goto")) return parse_jump();
    if (tokens_.at("return")) return parse_return();
    if ((tokens_.at("asm") && find_symbol("asm") == nullptr) || tokens_.at("__asm") || tokens_.at("__asm__")) {
        return parse_assembly();
    }
    tokens_.rewind(begin);
    return parse_simple_statement();
}

const Statement* Parser::parse_simple_statement() {
    // `flaot x` is a declaration with a misspelt type, and is best reported as one.
    const bool two_names = at_name() && find_symbol(tokens_.peek().text) == nullptr &&
                           !tokens_.peek().text.starts_with('_') && !is_keyword(tokens_.peek(1).text) &&
                           tokens_.peek(1).kind == TokenKind::identifier;
    if (starts_type(tokens_.peek()) || tokens_.at("_Static_assert") || two_names) return parse_declaration_statement();

    Statement* statement = new_statement(StatementKind::expression, tokens_.location());
    statement->expressions = {typing_.value(parse_expression())};
    tokens_.expect(";");
    return statement;
}

const Statement* Parser::parse_declaration_statement() {
    Statement* sequence = new_statement(StatementKind::sequence, tokens_.location());
    for (const Variable* variable : parse_declaration()) {
        Statement* declaration = new_statement(StatementKind::declaration, variable->location);
        declaration->variable = variable;
        sequence->children.push_back(declaration);
    }
    return sequence;
}

const Statement* Parser::accept_label() {
    if (tokens_.at("case") || tokens_.at("default")) return parse_case_label();
    if (tokens_.peek(1).text != ":" || !at_name()) return nullptr;

    const Token& name = tokens_.take();
    tokens_.take();
    Label& label = label_named(name);
    if (label.defined) source_.fail(name.location, fmt::format("the label '{}' is already defined", name.text));
    label.defined = true;
    Statement* statement = new_statement(StatementKind::label, name.location);
    statement->label = label.id;
    return statement;
}

const Statement* Parser::parse_case_label() {
    const Token& word = tokens_.take();
    if (body_.switches.empty()) source_.fail(word.location, fmt::format("'{}' is not inside a switch", word.text));
    const bool is_default = word.text == "default";
    Statement* label =
        new_statement(is_default ? StatementKind::default_label : StatementKind::case_label, word.location);
    bool is_new = true;
    if (is_default) {
        is_new = !std::exchange(body_.switches.back().has_default, true);
    } else {
        const Node given = parse_integer_constant("a case");
        label->expressions = {typing_.cast(given, body_.switches.back().type, word.location)};
        is_new = body_.switches.back().cases.insert(label->expressions[0]->values[0]).second;
    }
    if (!is_new) source_.fail(word.location, fmt::format("the switch already has this '{}'", word.text));
    tokens_.expect(":");
    return label;
}

Parser::Label& Parser::label_named(const Token& name) {
    const Label fresh{.id = body_.labels.size(), .location = name.location};
    return body_.labels.try_emplace(name.text, fresh).first->second;
}

void Parser::check_labels() const {
    for (const auto& [name, label] : body_.labels) {
        if (label.defined) continue;
        source_.fail(label.location, fmt::format("the label '{}' is not defined{}", name,
                                                 body_.in_expression ? statement_expression_note : ""));
    }
}

Parser::Node Parser::parse_condition() {
    tokens_.expect("(");
    const Node condition = typing_.condition(parse_expression());
    tokens_.expect(")");
    return condition;
}

const Statement* Parser::parse_if() {
    Statement* chain = new_statement(StatementKind::if_chain, tokens_.location());
    while (tokens_.accept("if")) {
        chain->expressions.push_back(parse_condition());
        check_list_length(chain->expressions.size(), "an 'else if' chain", "branches");
        chain->children.push_back(parse_substatement());
        if (!tokens_.accept("else")) return chain;
    }
    chain->children.push_back(parse_substatement());
    return chain;
}

const Statement* Parser::parse_substatement() {
    const Scoped scoped(*this);
    return parse_statement();
}

const Statement* Parser::parse_switch() {
    Statement* statement = new_statement(StatementKind::switch_on, tokens_.take().location);
    tokens_.expect("(");
    const Node value = typing_.promoted(parse_expression());
    tokens_.expect(")");
    if (!value->type.is_integer()) {
        source_.fail(statement->location, fmt::format("a switch needs an integer, not '{}'", spelling(value->type)));
    }
    statement->expressions = {value};
    body_.switches.push_back({.type = value->type});
    statement->children = {parse_substatement()};
    body_.switches.pop_back();
    return statement;
}

const Statement* Parser::parse_loop(std::optional<std::size_t> unroll) {
    const Scoped scoped(*this);
    const Token& word = tokens_.take();
    Statement* loop = new_statement(word.text == "do" ? StatementKind::do_loop : StatementKind::loop, word.location);
    loop->unroll = unroll;
    Statement* block = new_statement(StatementKind::block, word.location);
    if (word.text == "while") loop->expressions = {parse_condition(), nullptr};
    if (word.text == "for") {
        tokens_.expect("(");
        if (!tokens_.accept(";")) block->children.push_back(parse_simple_statement());
        const Node condition = tokens_.at(";") ? nullptr : typing_.condition(parse_expression());
        tokens_.expect(";");
        loop->expressions = {condition, tokens_.at(")") ? nullptr : typing_.value(parse_expression())};
        tokens_.expect(")");
    }

    ++body_.loops;
    loop->children = {parse_substatement()};
    --body_.loops;
    if (word.text == "do") {
        tokens_.expect("while");
        loop->expressions = {parse_condition()};
        tokens_.expect(";");
    }
    if (block->children.empty()) return loop;
    block->children.push_back(loop);
    return block;
}

const Statement* Parser::parse_jump() {
    const Token& word = tokens_.take();
    Statement* jump = new_statement(StatementKind::go_to, word.location);
    if (word.text == "goto") {
        jump->label = label_named(expect_name()).id;
    } else {
        jump->kind = word.text == "break" ? StatementKind::break_out : StatementKind::continue_loop;
        if (body_.loops == 0 && (word.text != "break" || body_.switches.empty())) {
            source_.fail(word.location, fmt::format("'{}' is not inside a loop{}", word.text,
                                                    body_.in_expression ? statement_expression_note : ""));
        }
    }
    tokens_.expect(";");
    return jump;
}

const Statement* Parser::parse_return() {
    const Location where = tokens_.take().location;
    if (body_.in_expression) source_.fail(where, fmt::format("cannot return here{}", statement_expression_note));
    Statement* statement = new_statement(StatementKind::return_from, where);
    const Function& function = *body_.function;
    const Node value = tokens_.at(";") ? nullptr : typing_.value(parse_expression());
    tokens_.expect(";");

    const bool gives_value = value != nullptr && !value->type.is(TypeKind::nothing);
    if (gives_value == function.result.is(TypeKind::nothing)) {
        source_.fail(where, fmt::format("'{}' must return {}", function.name, gives_value ? "no value" : "a value"));
    }
    if (value != nullptr) {
        statement->expressions = {gives_value ? typing_.assigned(value, function.result, "in a return") : value};
    }
    return statement;
}

const Statement* Parser::parse_assembly() {
    Statement* statement = new_statement(StatementKind::assembly, tokens_.take().location);
    Assembly& assembly = unit_.assemblies.emplace_back();
    statement->assembly = &assembly;
    assembly.is_volatile = tokens_.accept("volatile") || tokens_.accept("__volatile__") || tokens_.accept("__volatile");
    tokens_.expect("(");
    assembly.text = parse_strings();
    for (int list = 0; list < 3 && tokens_.accept(":"); ++list) {
        assembly.has_operand_lists = true;
        if (!tokens_.at(TokenKind::string)) continue;
        do {
            if (list == 2) {
                assembly.clobbers.push_back(parse_strings());
            } else {
                assembly.constraints.push_back(parse_strings());
                statement->expressions.push_back(parse_assembly_operand(list == 0));
            }
        } while (tokens_.accept(","));
        if (list == 0) assembly.outputs = assembly.constraints.size();
    }
    tokens_.expect(")");
    tokens_.expect(";");
    return statement;
}

Parser::Node Parser::parse_assembly_operand(bool is_output) {
    tokens_.expect("(");
    Node operand = parse_expression();
    tokens_.expect(")");
    if (is_output) {
        typing_.require_modifiable(*operand, operand->location);
    } else {
        operand = typing_.value(operand);
    }
    if (!operand->type.is_single_number() && !operand->type.is(TypeKind::pointer)) {
        source_.fail(operand->location,
                     fmt::format("an operand of 'asm' must be a scalar, not '{}'", spelling(operand->type)));
    }
    return operand;
}

Parser::Node Parser::parse_statement_expression() {
    if (body_.function == nullptr) source_.fail(tokens_.location(), "'({ ... })' is allowed only inside a function");
    const Scoped scoped(*this);
    Body outer = std::exchange(body_, {.function = body_.function, .in_expression = true});
    Statement* block = parse_block();
    check_labels();
    body_ = std::move(outer);

    const unsigned height = statement_height(*block);
    std::vector<Node> result;
    if (!block->children.empty() && block->children.back()->kind == StatementKind::expression) {
        result = block->children.back()->expressions;
        block->children.pop_back();
    }
    const Type type = result.empty() ? Type{} : result[0]->type;
    Expression* node = typing_.make(ExpressionKind::statements, type, block->location, std::move(result));
    node->body = block;
    node->height = height;
    node->has_effects = true;
    return node;
}

}  // namespace rondo::language

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backends/cuda/translate/function_writer.hpp"
#include "backends/cuda/translate/spelling.hpp"

namespace rondo::backend::cuda {

using language::AddressSpace;
using language::Expression;
using language::Scalar;
using language::Statement;
using language::StatementKind;
using language::Type;
using language::TypeKind;
using language::Variable;

namespace {

constexpr std::size_t max_unroll_count = 1 << 20;

}  // namespace

bool keeps_restrict(Module& module, const language::Function& function, const Type& parameter) {
    if (!parameter.is(TypeKind::pointer) || !parameter.qualifiers.is_restrict) return false;
    // NVRTC moves accesses through such a pointer across barriers, which only data that nobody writes can bear.
    const language::Qualifiers& target = parameter.element->qualifiers;
    const bool is_input = function.is_kernel && target.is_const && target.space == AddressSpace::global;
    return is_input || !module.traits(function).synchronizes;
}

std::string FunctionWriter::write_function(const language::Function& function) {
    may_jump_past_declarations_ = function.has_labels;
    check_object_size(function.result, function.location);
    for (const Statement* statement : function.body->children) write_statement(*statement);
    // C lets a function end without a value that nobody uses.
    if (!function.result.is(TypeKind::nothing)) code_ += "return {};\n";
    module_.traits(function) = traits_;

    // Only after inlining does the compiler learn which memory a pointer is in.
    bool must_inline = function.is_kernel || traits_.needs_work_item;
    std::vector<std::string> parameters;
    for (const Variable* parameter : function.parameters) {
        const Type& type = parameter->type;
        check_object_size(type, parameter->location);
        const bool is_restrict = keeps_restrict(module_, function, type);
        parameters.push_back(fmt::format("{}{} {}", module_.type_name(type), is_restrict ? " __restrict__" : "",
                                         variable_name(*parameter)));
        must_inline |= type.is(TypeKind::pointer) || type.is(TypeKind::image);
    }
    if (traits_.needs_work_item) parameters.emplace_back("work_item item");
    std::string_view inlining = must_inline ? "__forceinline__" : "inline";
    if (function.noinline && !function.is_kernel) inlining = "__noinline__";
    const std::string head =
        fmt::format("static {} {} {}({}) {{ {}", inlining, module_.type_name(function.result), function_name(function),
                    fmt::join(parameters, ", "), fmt::join(temporaries_, ""));
    return module_.line(function.location, head) + code_ + "}\n";
}

void FunctionWriter::write_statement(const Statement& statement) {
    const language::Location where = statement.location;
    switch (statement.kind) {
        case StatementKind::block:
            return write_braced(statement);
        case StatementKind::sequence:
            for (const Statement* child : statement.children) write_statement(*child);
            return;
        case StatementKind::declaration:
            return write_declaration(*statement.variable);
        case StatementKind::expression:
            return write_line(where, effects_of(*statement.expressions[0]) + ";");
        case StatementKind::if_chain:
            return write_if(statement);
        case StatementKind::loop:
        case StatementKind::do_loop:
            return write_loop(statement);
        case StatementKind::switch_on:
            write_line(where, fmt::format("switch ({})", evaluate(*statement.expressions[0]).text));
            return write_braced(*statement.children[0]);
        case StatementKind::case_label:
            return write_line(where, fmt::format("case {}:;", evaluate(*statement.expressions[0]).text));
        case StatementKind::default_label:
            return write_line(where, "default:;");
        case StatementKind::label:
            return write_line(where, fmt::format("label{}:;", statement.label));
        case StatementKind::go_to:
            return write_line(where, fmt::format("goto label{};", statement.label));
        case StatementKind::break_out:
            return write_line(where, "break;");
        case StatementKind::continue_loop:
            return write_line(where, "continue;");
        case StatementKind::return_from:
            return write_line(where, fmt::format("return {};", joined(evaluate_all(statement.expressions))));
        case StatementKind::assembly:
            return write_assembly(statement);
    }
}

void FunctionWriter::write_braced(const Statement& statement) {
    code_ += "{\n";
    if (statement.kind == StatementKind::block) {
        for (const Statement* child : statement.children) write_statement(*child);
    } else {
        write_statement(statement);
    }
    code_ += "}\n";
}

void FunctionWriter::write_declaration(const Variable& variable) {
    if (is_program_wide(variable)) return;
    const Type& type = variable.type;
    check_object_size(type, variable.location);
    const std::string name = variable_name(variable);
    std::string code = fmt::format("{}{} {}", type.qualifiers.space == AddressSpace::local ? "__shared__ " : "",
                                   module_.type_name(type), name);
    if (type.is_aggregate() || storage_alignment(variable) > type.size()) {
        code += fmt::format(" __attribute__((aligned({})))", storage_alignment(variable));
    }
    if (variable.initializer != nullptr) {
        // C++ lets a jump pass a declaration only if it has no initialiser.
        if (may_jump_past_declarations_) code += "; " + name;
        code += " = " + evaluate(*variable.initializer).text;
    }
    write_line(variable.location, code + ";");
}

void FunctionWriter::write_if(const Statement& chain) {
    for (std::size_t index = 0; index < chain.children.size(); ++index) {
        if (index > 0) code_ += "else\n";
        if (index < chain.expressions.size()) {
            const Expression& condition = *chain.expressions[index];
            write_line(condition.location, fmt::format("if ({})", evaluate(condition).text));
        }
        write_braced(*chain.children[index]);
    }
}

void FunctionWriter::write_loop(const Statement& loop) {
    const Expression* test = loop.expressions[0];
    const std::string condition = test != nullptr ? evaluate(*test).text : "";
    std::string head = "do";
    if (loop.kind == StatementKind::loop) {
        const Expression* step = loop.expressions[1];
        head = fmt::format("for (; {}; {})", condition, step != nullptr ? effects_of(*step) : "");
    }
    if (loop.unroll) {
        const std::string count = *loop.unroll == 0 ? "" : fmt::to_string(std::min(*loop.unroll, max_unroll_count));
        head = fmt::format("_Pragma(\"unroll {}\") {}", count, head);
    }
    write_line(loop.location, head);
    write_braced(*loop.children[0]);
    if (loop.kind == StatementKind::do_loop) write_line(loop.location, fmt::format("while ({});", condition));
}

void FunctionWriter::write_assembly(const Statement& statement) {
    const language::Assembly& assembly = *statement.assembly;
    traits_.synchronizes |= !assembly.clobbers.empty();
    std::vector<std::string> outputs;
    std::vector<std::string> inputs;
    for (std::size_t index = 0; index < statement.expressions.size(); ++index) {
        const Expression& operand = *statement.expressions[index];
        const std::string& constraint = assembly.constraints[index];
        const bool is_output = index < assembly.outputs;
        const std::string text = is_output ? object(operand).text : assembly_input(operand, constraint);
        (is_output ? outputs : inputs)
            .push_back(
                fmt::format("{}({}{})", string_literal(constraint), text, operand.type.holds_halves() ? ".bits" : ""));
    }
    std::vector<std::string> clobbers;
    clobbers.reserve(assembly.clobbers.size());
    for (const std::string& clobber : assembly.clobbers) clobbers.push_back(string_literal(clobber));

    std::string lists;
    if (assembly.has_operand_lists)
        lists = fmt::format(" : {} : {}", fmt::join(outputs, ", "), fmt::join(inputs, ", "));
    if (!clobbers.empty()) lists += fmt::format(" : {}", fmt::join(clobbers, ", "));
    write_line(statement.location, fmt::format("asm {}({}{});", assembly.is_volatile ? "volatile" : "",
                                               string_literal(assembly.text), lists));
}

std::string FunctionWriter::assembly_input(const Expression& input, const std::string& constraint) {
    Value value = evaluate(input);
    if (input.type.is(TypeKind::pointer)) {
        // As in NVIDIA's OpenCL, a local pointer is an address in the shared window.
        if (input.type.element->qualifiers.space != AddressSpace::local) return value.text;
        value = {fmt::format("u64(__cvta_generic_to_shared({}))", value.text), Type::number(Scalar::uint64)};
    }
    if (!value.type.is_integer()) return value.text;
    if (constraint == "h") return module_.convert(value, Type::number(Scalar::uint16)).text;
    if (constraint == "r") return module_.convert(value, Type::number(Scalar::uint32)).text;
    if (constraint == "l") return module_.convert(value, Type::number(Scalar::uint64)).text;
    return value.text;
}

void FunctionWriter::write_line(language::Location where, const std::string& code) {
    code_ += module_.line(where, code);
}

}  // namespace rondo::backend::cuda

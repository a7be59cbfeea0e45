#include <fmt/format.h>

#include <utility>

#include "backends/cuda/translate/builtins.hpp"
#include "backends/cuda/translate/function_writer.hpp"
#include "backends/cuda/translate/operators.hpp"
#include "backends/cuda/translate/spelling.hpp"

namespace rondo::backend::cuda {

using language::Expression;
using language::ExpressionKind;
using language::Type;
using language::TypeKind;

Value FunctionWriter::evaluate(const Expression& expression) {
    switch (expression.kind) {
        case ExpressionKind::constant:
            return {constant_text(expression), expression.type};
        case ExpressionKind::load:
            return read(place_of(expression.operand()));
        case ExpressionKind::address:
        case ExpressionKind::decay:
            return address_value(expression);
        case ExpressionKind::convert:
            return module_.convert(evaluate(expression.operand()), expression.type);
        case ExpressionKind::reinterpret:
            return reinterpreted_value(expression);
        case ExpressionKind::vector:
            return vector_value(expression);
        case ExpressionKind::aggregate:
            return {module_.type_name(expression.type) + aggregate_text(expression), expression.type};
        case ExpressionKind::unary:
        case ExpressionKind::binary:
            return apply_operator(module_, expression, evaluate_all(expression.operands));
        case ExpressionKind::conditional:
            return conditional_value(expression);
        case ExpressionKind::comma:
            return comma_value(expression);
        case ExpressionKind::assign:
            return assigned_value(expression);
        case ExpressionKind::update:
            return update(expression, true);
        case ExpressionKind::placeholder:
            return placeholders_[expression.index];
        case ExpressionKind::call:
            return call_value(expression);
        case ExpressionKind::builtin:
            traits_.needs_work_item |= builtin_needs_work_item(expression.text);
            traits_.synchronizes |= builtin_synchronizes(expression.text);
            return call_builtin(module_, expression, evaluate_all(expression.operands));
        case ExpressionKind::statements:
            return statements_value(expression);
        default:
            return object(expression);
    }
}

Values FunctionWriter::evaluate_all(const std::vector<const Expression*>& expressions) {
    Values values;
    values.reserve(expressions.size());
    for (const Expression* expression : expressions) values.push_back(evaluate(*expression));
    return values;
}

std::string FunctionWriter::effects_of(const Expression& expression) {
    const Value value = expression.is(ExpressionKind::update) ? update(expression, false) : evaluate(expression);
    // The cast also keeps C++ from reading `T(x);` as a declaration.
    return "(void)" + value.text;
}

std::string FunctionWriter::constant_text(const Expression& constant) {
    const Type& type = constant.type;
    if (!type.is(TypeKind::number)) return fmt::format("(({}){:#x}ULL)", module_.type_name(type), constant.values[0]);
    if (!type.is_vector()) return lane_literal(constant.values[0], type.scalar);
    std::vector<std::string> lanes;
    lanes.reserve(type.lanes);
    for (const std::uint64_t lane : constant.values) lanes.push_back(lane_literal(lane, type.scalar));
    return module_.vector_of(type, lanes);
}

std::string FunctionWriter::aggregate_text(const Expression& aggregate) {
    const language::Record* record = aggregate.type.record;
    const bool is_union = record != nullptr && record->is_union;
    if (is_union && aggregate.operands.empty()) return "{}";
    std::string elements;
    for (std::size_t index = 0; index < aggregate.operands.size(); ++index) {
        const Expression* element = aggregate.operands[index];
        const std::size_t field = is_union ? aggregate.index : index;
        if (record != nullptr && record->fields[field].type.size() == 0) continue;
        if (is_union) elements += fmt::format(".{} = ", field_name(*record, field));
        if (element == nullptr) {
            elements += "{}";
        } else {
            elements += element->is(ExpressionKind::aggregate) ? aggregate_text(*element) : evaluate(*element).text;
        }
        elements += ", ";
    }
    return record != nullptr ? fmt::format("{{{}}}", elements) : fmt::format("{{{{{}}}}}", elements);
}

Value FunctionWriter::address_value(const Expression& expression) {
    const Expression& operand = expression.operand();
    if (operand.is(ExpressionKind::string) && expression.is(ExpressionKind::decay)) {
        return {fmt::format("((i8*){})", module_.string_object(operand.text)), expression.type};
    }
    const std::string text = object(operand).text;
    return {expression.is(ExpressionKind::decay) ? text + ".e" : fmt::format("(&{})", text), expression.type};
}

Value FunctionWriter::reinterpreted_value(const Expression& expression) {
    const std::string bits = evaluate(expression.operand()).text;
    return {fmt::format("cl_as<{}>({})", module_.type_name(expression.type), bits), expression.type};
}

Value FunctionWriter::vector_value(const Expression& vector) {
    return module_.through_helper(vector.type, evaluate_all(vector.operands), [&](const Values& parts) {
        std::vector<std::string> lanes;
        for (const Value& part : parts) {
            for (std::size_t lane = 0; lane < part.type.lanes; ++lane) lanes.push_back(lane_of(part, lane).text);
        }
        lanes.resize(vector.type.lanes, std::string(lanes[0]));
        return fmt::format("return {};", module_.vector_of(vector.type, lanes));
    });
}

Value FunctionWriter::conditional_value(const Expression& conditional) {
    const Type& type = conditional.type;
    const Values operands = evaluate_all(conditional.operands);
    if (operands[0].type.is_vector()) {
        return module_.lanewise(type, operands, [](const Values& lanes) {
            return fmt::format("cl_select_lane({}, {}, {})", lanes[2].text, lanes[1].text, lanes[0].text);
        });
    }
    // Choosing between copies, not between objects, leaves the objects free to live in registers.
    const std::string copy = fmt::format("({})", module_.type_name(type));
    return {fmt::format("({0} ? {3}{1} : {3}{2})", operands[0].text, operands[1].text, operands[2].text, copy), type};
}

Value FunctionWriter::comma_value(const Expression& comma) {
    const std::string dropped = effects_of(comma.operand(0));
    return {fmt::format("({}, {})", dropped, evaluate(comma.operand(1)).text), comma.type};
}

Value FunctionWriter::assigned_value(const Expression& assignment) {
    const Value value = evaluate(assignment.operand(1));
    return write(place_of(assignment.operand(0)), value);
}

Value FunctionWriter::call_value(const Expression& call) {
    Values arguments = evaluate_all(call.operands);
    const FunctionTraits& callee = module_.traits(*call.function);
    traits_.needs_work_item |= callee.needs_work_item;
    traits_.synchronizes |= callee.synchronizes;
    if (callee.needs_work_item) arguments.push_back({"item", {}});
    module_.type_name(call.type);
    return {fmt::format("{}({})", function_name(*call.function), joined(arguments)), call.type};
}

Value FunctionWriter::statements_value(const Expression& expression) {
    std::string outer = std::exchange(code_, {});
    for (const language::Statement* statement : expression.body->children) write_statement(*statement);
    if (!expression.operands.empty()) {
        write_line(expression.operand().location, fmt::format("return {};", evaluate(expression.operand()).text));
    }
    const std::string inner = std::exchange(code_, std::move(outer));
    return {fmt::format("([&]() -> {} {{\n{}}}())", module_.type_name(expression.type), inner), expression.type};
}

}  // namespace rondo::backend::cuda

#include "language/outline.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "language/parser/syntax.hpp"
#include "language/past_limit.hpp"

namespace rondo::language {
namespace {

bool reveals_groups(std::string_view word) {
    constexpr auto words = std::to_array<std::string_view>({"barrier", "local", "__local", "asm", "__asm", "__asm__",
                                                            "get_group_id", "get_num_groups", "get_num_sub_groups",
                                                            "get_max_sub_group_size", "wait_group_events"});
    constexpr auto prefixes =
        std::to_array<std::string_view>({"get_local_", "get_enqueued_", "get_sub_group_", "sub_group_", "work_group_",
                                         "intel_sub_group_", "async_work_group_", "__nvvm_", "__builtin_amdgcn_"});
    return std::ranges::find(words, word) != words.end() ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

/// The names of the functions that use groups, themselves or through others. Overloads count as one.
std::set<std::string_view> functions_using_groups(const Source& source, const Unit& unit) {
    std::set<std::string_view> declared(unit.local_typedefs.begin(), unit.local_typedefs.end());
    for (const Function* function : unit.definitions) declared.insert(function->name);
    std::map<std::string_view, std::set<std::string_view>> users;
    for (const FunctionOutline& function : unit.outlines) {
        if (!function.body) continue;
        const std::string_view name = source.tokens[function.name].text;
        for (const TokenSpan span : {function.parameter_list, *function.body}) {
            for (std::size_t index = span.begin; index < span.end; ++index) {
                const Token& token = source.tokens[index];
                if (token.kind != TokenKind::identifier) continue;
                if (declared.contains(token.text) || reveals_groups(token.text)) users[token.text].insert(name);
            }
        }
    }

    std::vector<std::string_view> pending(unit.local_typedefs.begin(), unit.local_typedefs.end());
    for (const auto& [word, functions] : users) {
        if (reveals_groups(word)) pending.push_back(word);
    }
    std::set<std::string_view> found;
    while (!pending.empty()) {
        const std::string_view word = pending.back();
        pending.pop_back();
        for (const std::string_view user : users[word]) {
            if (found.insert(user).second) pending.push_back(user);
        }
    }
    return found;
}

DataType data_type_of(const Type& type) {
    if (type.is(TypeKind::array)) return data_type_of(*type.element);
    if (type.is(TypeKind::record) && type.is_complete()) {
        return {ScalarType::structure, 1, type.size(), type.alignment()};
    }
    if (!type.is(TypeKind::number)) return {};
    static_assert(static_cast<int>(Scalar::int8) == static_cast<int>(ScalarType::int8) &&
                  static_cast<int>(Scalar::float64) == static_cast<int>(ScalarType::float64));
    Scalar scalar = type.scalar == Scalar::boolean ? Scalar::uint8 : type.scalar;
    if (type.is_enumeration && scalar == Scalar::uint32) scalar = Scalar::int32;  // As a host's enum most often is.
    return {static_cast<ScalarType>(scalar), type.lanes, type.size(), type.alignment()};
}

std::string declaration_text(const Source& source, TokenSpan span) {
    std::string text;
    for (std::size_t index = span.begin; index < span.end; ++index) {
        const Token& token = source.tokens[index];
        if (token.kind == TokenKind::pragma) continue;
        const bool joins = text.empty() || text.ends_with('(') || text.ends_with('[') ||
                           (token.kind == TokenKind::punctuator && token.text.find_first_of("*()[],") == 0);
        if (!joins) text += ' ';
        text += token.text;
    }
    return text;
}

Parameter describe_parameter(const Variable& variable) {
    const Type& type = variable.type;
    Parameter parameter{.name = variable.name};
    if (type.is(TypeKind::pointer)) {
        const Qualifiers& target = type.element->qualifiers;
        parameter.kind = ParameterKind::global_pointer;
        if (target.space == AddressSpace::constant) parameter.kind = ParameterKind::constant_pointer;
        if (target.space == AddressSpace::local) parameter.kind = ParameterKind::local_pointer;
        parameter.type = data_type_of(*type.element);
        parameter.writable = !target.is_const && target.space != AddressSpace::constant;
    } else if (type.is(TypeKind::image)) {
        parameter.kind = ParameterKind::image;
        parameter.image_shape = type.shape;
        parameter.writable = type.access != ImageAccess::read_only;
    } else if (type.is(TypeKind::sampler)) {
        parameter.kind = ParameterKind::sampler;
    } else {
        parameter.type = data_type_of(type);
    }
    return parameter;
}

}  // namespace

std::vector<Signature> kernel_signatures(const Source& source, const Unit& unit) {
    const std::set<std::string_view> using_groups = functions_using_groups(source, unit);
    std::vector<Signature> kernels;
    for (const Function* function : unit.definitions) {
        if (!function->is_kernel || !function->definition) continue;
        Signature kernel{.name = function->name,
                         .required_group_size = function->required_group_size,
                         .uses_groups = using_groups.contains(function->name)};
        for (std::size_t index = 0; index < function->parameters.size(); ++index) {
            Parameter parameter = describe_parameter(*function->parameters[index]);
            parameter.declaration = declaration_text(source, function->definition->parameters[index].tokens);
            kernel.parameters.push_back(std::move(parameter));
        }
        kernels.push_back(std::move(kernel));
    }
    return kernels;
}

Outline read_outline(const Source& source) {
    Unit unit = parse(source, ParseDepth::outline);
    std::vector<Signature> kernels = kernel_signatures(source, unit);
    return {std::move(unit.outlines), std::move(kernels)};
}

void check_limits(const Source& source) {
    try {
        parse(source, ParseDepth::whole);
    } catch (const PastLimit&) {
        throw;
    } catch (const CompileError&) {
        // The driver judges this, and what follows it.
    }
}

}  // namespace rondo::language

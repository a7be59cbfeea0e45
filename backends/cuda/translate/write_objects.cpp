// Naming, reading and writing objects. The generated types have no qualifiers, so what is volatile or misaligned is
// dealt with at each access.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "backends/cuda/translate/function_writer.hpp"
#include "backends/cuda/translate/spelling.hpp"
#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

using language::Expression;
using language::ExpressionKind;
using language::Type;
using language::TypeKind;
using language::Variable;

namespace {

constexpr std::size_t widest_word = 8;
constexpr std::size_t widest_access = 16;
constexpr std::size_t max_object_kibibytes = 512;  // All the private memory that CUDA has for a thread.

/// The alignment that the generated code would assume of `type`.
std::size_t assumed_alignment(const Type& type) {
    if (type.is(TypeKind::array)) return assumed_alignment(*type.element);
    return type.is(TypeKind::record) ? type.record->alignment : type.size();
}

/// The alignment that `object` is sure to have.
std::size_t sure_alignment(const Expression& object) {
    const std::size_t own = assumed_alignment(object.type);
    switch (object.kind) {
        case ExpressionKind::member: {
            const std::size_t offset = object.operand().type.record->fields[object.index].offset;
            return std::size_t{1} << std::countr_zero(offset | sure_alignment(object.operand()));
        }
        case ExpressionKind::swizzle:
        case ExpressionKind::lane:
            return std::min(own, sure_alignment(object.operand()));
        case ExpressionKind::dereference: {
            const Expression* pointer = &object.operand();
            while (pointer->is(ExpressionKind::binary)) pointer = &pointer->operand();
            if (!pointer->is(ExpressionKind::decay)) return object.type.alignment();
            return std::min(own, sure_alignment(pointer->operand()));
        }
        default:
            return own;
    }
}

std::string word_name(std::size_t size, const Type& accessed) {
    return fmt::format("{}{}", accessed.qualifiers.is_volatile ? "volatile " : "",
                       scalar_name(language::unsigned_of_size(size)));
}

bool is_one_plain_lane(const Expression& swizzle) {
    return swizzle.values.size() == 1 && swizzle.values[0] != language::missing_lane;
}

}  // namespace

bool is_program_wide(const Variable& variable) {
    return variable.is_static || variable.is_table;
}

std::size_t storage_alignment(const Variable& variable) {
    const Type& type = variable.type;
    // Kernels read arrays of scalars as vectors, and a GPU faults where that is misaligned.
    const std::size_t for_vectors = type.is_aggregate() ? std::min(std::bit_floor(type.size()), widest_access) : 1;
    return std::max({assumed_alignment(type), type.alignment(), variable.stated_alignment, for_vectors});
}

Value FunctionWriter::object(const Expression& expression) {
    const Type& type = expression.type;
    switch (expression.kind) {
        case ExpressionKind::variable:
            return variable_object(*expression.variable, expression.location);
        case ExpressionKind::string:
            return {fmt::format("(*({}*){})", module_.type_name(type), module_.string_object(expression.text)), type};
        case ExpressionKind::dereference:
            return {fmt::format("(*{})", evaluate(expression.operand()).text), type};
        case ExpressionKind::member:
            return member_object(expression);
        case ExpressionKind::lane:
            return {fmt::format("{}.s[{}]", object(expression.operand(0)).text, evaluate(expression.operand(1)).text),
                    type};
        case ExpressionKind::swizzle: {
            const Value vector = object(expression.operand());
            if (!is_one_plain_lane(expression)) return pick_lanes(vector, expression.values);
            return {lane_of(vector, expression.values[0]).text, type};
        }
        case ExpressionKind::compound_literal: {
            check_object_size(type, expression.location);
            const Value storage = temporary(type);
            return {fmt::format("({} = {})", storage.text, evaluate(expression.operand()).text), type};
        }
        default:
            return evaluate(expression);
    }
}

Value FunctionWriter::variable_object(const Variable& variable, language::Location where) {
    if (!is_program_wide(variable)) return {variable_name(variable), variable.type};
    if (variable.initializer == nullptr) {
        module_.source().fail(where, fmt::format("the constant '{}' is declared but never defined", variable.name));
    }
    module_.use_static(variable);
    return {fmt::format("const_cast<{}&>({})", module_.type_name(variable.type), variable_name(variable)),
            variable.type};
}

Value FunctionWriter::member_object(const Expression& member) {
    const Value base = object(member.operand());
    const language::Record& record = *base.type.record;
    module_.type_name(base.type);
    if (member.type.size() != 0)
        return {fmt::format("{}.{}", base.text, field_name(record, member.index)), member.type};
    return {fmt::format("(*({}*)((u8*)&{} + {}))", module_.type_name(member.type), base.text,
                        record.fields[member.index].offset),
            member.type};
}

Value FunctionWriter::pick_lanes(const Value& vector, const std::vector<std::uint64_t>& lanes) {
    const Type type = Type::number(vector.type.scalar, lanes.size());
    return module_.through_helper(type, {vector}, [&](const Values& given) {
        std::vector<std::string> picked;
        picked.reserve(lanes.size());
        for (const std::uint64_t lane : lanes) {
            picked.push_back(lane == language::missing_lane ? lane_literal(0, type.scalar)
                                                            : lane_of(given[0], lane).text);
        }
        return fmt::format("return {};", type.is_vector() ? module_.vector_of(type, picked) : picked[0]);
    });
}

FunctionWriter::Place FunctionWriter::place_of(const Expression& expression) {
    const bool picks_lanes = expression.is(ExpressionKind::swizzle) && !is_one_plain_lane(expression);
    const Expression& whole = picks_lanes ? expression.operand() : expression;
    check_object_size(whole.type, whole.location);
    Place place{.object = object(whole), .type = expression.type};
    place.object.type = whole.type;
    if (picks_lanes) place.lanes = expression.values;

    const std::size_t assumed = assumed_alignment(whole.type);
    const std::size_t sure = std::min(sure_alignment(whole), assumed);
    const bool is_handle = whole.type.is(TypeKind::image) || whole.type.is(TypeKind::sampler);
    if ((whole.type.qualifiers.is_volatile && !is_handle) || sure < std::min(assumed, widest_access)) {
        place.word_size = std::min(sure, widest_word);
    }
    return place;
}

Value FunctionWriter::read(const Place& place) {
    Value value = place.object;
    if (place.word_size != 0) {
        value.text = fmt::format("cl_load_words<{}>(&{})", word_name(place.word_size, place.type), value.text);
    }
    return place.lanes.empty() ? value : pick_lanes(value, place.lanes);
}

Value FunctionWriter::write(const Place& place, const Value& value) {
    if (place.lanes.empty()) {
        if (place.word_size == 0) return {fmt::format("({} = {})", place.object.text, value.text), value.type};
        const std::string word = word_name(place.word_size, place.type);
        return {fmt::format("cl_store_words<{}>(&{}, {})", word, place.object.text, value.text), value.type};
    }

    // Only the named lanes are stored: other work-items may be writing the rest.
    const Value address{fmt::format("&{}", place.object.text), Type::pointer_to(place.object.type)};
    return module_.through_helper(value.type, {address, value}, [&](const Values& given) {
        std::string body;
        for (std::size_t index = 0; index < place.lanes.size(); ++index) {
            if (place.lanes[index] == language::missing_lane) continue;
            const Place lane{.object = {fmt::format("{}->s[{}]", given[0].text, place.lanes[index]), value.type.lane()},
                             .type = place.type,
                             .word_size = std::min(place.word_size, size_of(value.type.scalar))};
            body += write(lane, lane_of(given[1], index)).text + "; ";
        }
        return fmt::format("{}return {};", body, given[1].text);
    });
}

Value FunctionWriter::update(const Expression& expression, bool result_is_used) {
    std::vector<std::string> steps;
    const auto keep = [&](const Value& value) {
        Value kept = temporary(value.type);
        steps.push_back(fmt::format("{} = {}", kept.text, value.text));
        return kept;
    };

    // The operand comes first: a call in it may change the target.
    Value operand = evaluate(expression.operand(1));
    if (expression.operand(1).has_effects) operand = keep(operand);
    Place target = place_of(expression.operand(0));
    if (expression.operand(0).has_effects) {
        const Value address{fmt::format("&{}", target.object.text), Type::pointer_to(target.object.type)};
        target.object.text = fmt::format("(*{})", keep(address).text);
    }
    const bool gives_old_value = expression.gives_old_value && result_is_used;
    const Value old_value = gives_old_value ? keep(read(target)) : read(target);

    placeholders_ = {old_value, operand};
    steps.push_back(write(target, evaluate(expression.operand(2))).text);
    if (gives_old_value) steps.push_back(old_value.text);
    return {steps.size() == 1 ? steps[0] : fmt::format("({})", fmt::join(steps, ", ")), expression.type};
}

void FunctionWriter::check_object_size(const Type& type, language::Location where) const {
    if (type.size() <= max_object_kibibytes << 10) return;
    module_.source().fail(where,
                          fmt::format("'{}' has {} bytes, and a work-item cannot hold more than {} KiB; keep the "
                                      "data in a buffer, and use it in parts",
                                      spelling(type), type.size(), max_object_kibibytes));
}

Value FunctionWriter::temporary(const Type& type) {
    const std::string name = fmt::format("t{}_", temporaries_.size());
    temporaries_.push_back(fmt::format("{} {}; ", module_.type_name(type), name));
    return {name, type};
}

}  // namespace rondo::backend::cuda

#include "backends/cuda/translate/module.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "backends/cuda/translate/spelling.hpp"

namespace rondo::backend::cuda {

using language::Field;
using language::Record;
using language::Scalar;
using language::Type;
using language::TypeKind;

namespace {

constexpr std::size_t max_text_mebibytes = 16;

Type innermost_element(const Type& type) {
    return type.is(TypeKind::array) ? innermost_element(*type.element) : type;
}

/// Whether C++ would place a field as OpenCL C does, without being told.
bool is_placed_naturally(const Field& field) {
    Type plain = innermost_element(field.type);
    plain.stated_alignment = 0;
    return field.type.size() != 0 && field.alignment == plain.alignment();
}

}  // namespace

Module::Module(const language::Source& source)
    : source_(source), text_(source, "the translation to CUDA", max_text_mebibytes) {}

std::string Module::line(language::Location where, std::string_view code) {
    where_ = where;
    const std::string file = string_literal(source_.files.at(where.file));
    text_.spend(where, file.size() + code.size());
    return fmt::format("#line {} {}\n{}\n", std::max(where.line, 1U), file, code);
}

std::string Module::type_name(const Type& type) {
    std::string name = spell_type(type);
    text_.spend(where_, name.size());
    return name;
}

std::string Module::spell_type(const Type& type) {
    switch (type.kind) {
        case TypeKind::number:
            if (!type.is_vector()) return std::string(scalar_name(type.scalar));
            return fmt::format("vec<{}, {}>", scalar_name(type.scalar), type.lanes);
        case TypeKind::pointer:
            return type.element->is(TypeKind::nothing) ? "u8*" : spell_type(*type.element) + "*";
        case TypeKind::array:
            // C++ has no arrays without elements.
            return fmt::format("array<{}, {}>", spell_type(*type.element),
                               std::max<std::size_t>(type.length.value_or(1), 1));
        case TypeKind::record:
            if (named_records_.insert(type.record).second) records_.push_back(type.record);
            return record_name(*type.record);
        case TypeKind::image:
            return "image_handle";
        case TypeKind::sampler:
        case TypeKind::event:
            return "u32";
        default:
            return "void";
    }
}

std::string Module::string_object(const std::string& bytes) {
    const auto [entry, is_new] = string_names_.try_emplace(bytes, fmt::format("string{}", string_names_.size()));
    if (is_new) {
        const std::string literal = string_literal(bytes);
        text_.spend(where_, literal.size());
        objects_and_helpers_ += fmt::format("static __device__ const char {}[] = {};\n", entry->second, literal);
    }
    return entry->second;
}

void Module::use_static(const language::Variable& variable) {
    if (used_statics_.insert(&variable).second) pending_statics_.push_back(&variable);
}

const language::Variable* Module::next_static() {
    if (pending_statics_.empty()) return nullptr;
    const language::Variable* next = pending_statics_.back();
    pending_statics_.pop_back();
    return next;
}

Value Module::through_helper(const Type& result, const Values& arguments,
                             const std::function<std::string(const Values&)>& body) {
    Values parameters;
    std::vector<std::string> declarations;
    for (const Value& argument : arguments) {
        parameters.push_back({fmt::format("a{}", parameters.size()), argument.type});
        declarations.push_back(fmt::format("{} {}", type_name(argument.type), parameters.back().text));
    }
    const std::string definition =
        fmt::format("({}) -> {} {{ {} }}", fmt::join(declarations, ", "), type_name(result), body(parameters));
    text_.spend(where_, definition.size());  // Also for one that is there, as making it took the time.
    const auto [entry, is_new] = helper_names_.try_emplace(definition, fmt::format("helper{}", helper_names_.size()));
    if (is_new) objects_and_helpers_ += fmt::format("__forceinline__ auto {}{}\n", entry->second, definition);
    return {fmt::format("{}({})", entry->second, joined(arguments)), result};
}

Value Module::lanewise(const Type& result, const Values& operands,
                       const std::function<std::string(const Values&)>& operation) {
    if (!result.is_vector()) return {operation(operands), result};
    return through_helper(result, operands, [&](const Values& parameters) {
        std::vector<std::string> lanes;
        for (std::size_t lane = 0; lane < result.lanes; ++lane) {
            Values parts;
            for (const Value& parameter : parameters) parts.push_back(lane_of(parameter, lane));
            lanes.push_back(operation(parts));
        }
        return fmt::format("return {};", vector_of(result, lanes));
    });
}

std::string Module::vector_of(const Type& type, const std::vector<std::string>& lanes) {
    return fmt::format("{}{{{{{}}}}}", type_name(type), fmt::join(lanes, ", "));
}

Value Module::convert(const Value& value, const Type& type) {
    if (type.is(TypeKind::nothing)) return {fmt::format("((void){})", value.text), type};
    if (type_name(value.type) == type_name(type)) return {value.text, type};
    return lanewise(type, {value}, [&](const Values& lanes) {
        return convert_scalar(lanes[0], type.is_vector() ? type.lane() : type);
    });
}

std::string Module::convert_scalar(const Value& value, const Type& type) {
    if (value.type.holds_halves()) return fmt::format("{}(cl_from_half({}))", type_name(type), value.text);
    if (type.holds_halves()) return fmt::format("cl_convert<f16, rte>({})", value.text);
    const bool to_pointer = type.is(TypeKind::pointer);
    const bool via_address =
        to_pointer != value.type.is(TypeKind::pointer) && (to_pointer || type.scalar != Scalar::boolean);
    return fmt::format("(({}){}{})", type_name(type), via_address ? "(u64)" : "", value.text);
}

void Module::define_record(const Record& record, std::string& text) {
    if (!record.complete || !defined_records_.insert(&record).second) return;
    const bool natural = std::ranges::all_of(record.fields, is_placed_naturally);
    std::string fields;
    std::size_t alignment = 1;
    for (std::size_t index = 0; index < record.fields.size(); ++index) {
        const Field& field = record.fields[index];
        const Type element = innermost_element(field.type);
        if (element.is(TypeKind::record)) define_record(*element.record, text);
        // A field without bytes is left out, and the next takes over its alignment.
        alignment = std::max(alignment, field.alignment);
        if (field.type.size() == 0) continue;
        fields += fmt::format("    {} {}{};\n", type_name(field.type), field_name(record, index),
                              natural ? "" : fmt::format(" __attribute__((aligned({})))", alignment));
        alignment = 1;
    }
    text += fmt::format("{} __attribute__(({}aligned({}))) {} {{\n{}}};\n", record.is_union ? "union" : "struct",
                        natural ? "" : "packed, ", record.alignment, record_name(record), fields);
    if (record.size != 0) text += fmt::format("static_assert(sizeof({}) == {});\n", record_name(record), record.size);
}

std::string Module::declarations() {
    // Defining one record names others.
    std::string definitions;
    for (std::size_t done = 0; done < records_.size();) define_record(*records_[done++], definitions);
    std::string text;
    for (const Record* record : records_) {
        text += fmt::format("{} {};\n", record->is_union ? "union" : "struct", record_name(*record));
    }
    return text + definitions + objects_and_helpers_;
}

std::string joined(const Values& values) {
    std::string text;
    for (const Value& value : values) text.append(text.empty() ? "" : ", ").append(value.text);
    return text;
}

Value lane_of(const Value& vector, std::size_t lane) {
    const Type& type = vector.type;
    if (type.is_vector()) return {fmt::format("{}.s[{}]", vector.text, lane), type.lane()};
    if (type.is(TypeKind::pointer) && type.element->is_vector()) {
        return {fmt::format("(&{}->s[{}])", vector.text, lane), Type::pointer_to(type.element->lane())};
    }
    return vector;
}

}  // namespace rondo::backend::cuda

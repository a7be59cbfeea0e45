// Structs, unions and enums.

#include <fmt/format.h>

#include <algorithm>

#include "language/parser/arithmetic.hpp"
#include "language/parser/parser.hpp"

namespace rondo::language {
namespace {

constexpr std::size_t name_entry_bytes = 96;  // A node of Record::field_of.

/// The first type of at least `bytes` that holds all of `values`.
Scalar enum_scalar(const std::vector<std::uint64_t>& values, std::size_t bytes, bool prefer_unsigned) {
    const auto holds_all = [&](Scalar scalar) {
        return std::ranges::all_of(values, [&](std::uint64_t value) { return lane_from_bits(value, scalar) == value; });
    };
    for (; bytes < sizeof(std::uint64_t); bytes *= 2) {
        if (prefer_unsigned && holds_all(unsigned_of_size(bytes))) return unsigned_of_size(bytes);
        if (holds_all(signed_of_size(bytes))) return signed_of_size(bytes);
        if (holds_all(unsigned_of_size(bytes))) return unsigned_of_size(bytes);
    }
    return Scalar::int64;
}

}  // namespace

Parser::Tag* Parser::find_tag(const Token& name, std::string_view keyword, bool innermost_only) {
    for (Scope& scope : scopes_) {
        const auto found = scope.tags.find(name.text);
        if (found != scope.tags.end()) {
            if (found->second.keyword != keyword) {
                source_.fail(name.location,
                             fmt::format("'{}' was declared as '{} {}'", name.text, found->second.keyword, name.text));
            }
            return &found->second;
        }
        if (innermost_only) break;
    }
    return nullptr;
}

void Parser::share_layout(Tag& tag, Attributes& attributes) {
    tag.packed = attributes.packed = tag.packed || attributes.packed;
    tag.alignment = attributes.alignment = std::max(tag.alignment, attributes.alignment);
}

Type Parser::parse_record() {
    const Token& keyword = tokens_.take();
    Attributes attributes;
    parse_attributes(attributes);
    const Token* name = tokens_.at("{") ? nullptr : &expect_name();
    const bool defines = tokens_.at("{");

    Tag unnamed;
    Tag* tag = name != nullptr ? find_tag(*name, keyword.text, defines || tokens_.at(";")) : nullptr;
    if (tag == nullptr) {
        memory_.spend(keyword.location, sizeof(Record) + sizeof(Tag));
        Record& record = unit_.records.emplace_back();
        record.id = unit_.records.size();
        record.is_union = keyword.text == "union";
        if (name != nullptr) record.tag = name->text;
        tag = name != nullptr ? &innermost_scope().tags[name->text] : &unnamed;
        *tag = {keyword.text, {.kind = TypeKind::record, .record = &record}, &record};
    }
    share_layout(*tag, attributes);
    if (!defines) return tag->type;

    Record& record = *tag->record;
    apply_pragmas();
    const std::size_t pack_limit = pack_limits_.back();
    Record parsed;
    tokens_.expect("{");
    while (!tokens_.accept("}")) {
        if (!tokens_.accept(";") && !accept_static_assertion()) parse_fields(parsed);
    }
    if (record.complete) source_.fail(keyword.location, fmt::format("'{}' is already defined", spelling(tag->type)));
    parse_attributes(attributes);
    record.fields = std::move(parsed.fields);
    record.field_of = std::move(parsed.field_of);
    record.members = parsed.members;
    record.lay_out(attributes.packed, attributes.alignment, pack_limit);
    check_type_limits(tag->type, keyword.location);
    return tag->type;
}

void Parser::parse_fields(Record& record) {
    const Location where = tokens_.location();
    const bool starts_with_record = tokens_.at("struct") || tokens_.at("union");
    const Specifiers specifiers = parse_specifiers();
    if (tokens_.accept(";")) {
        if (starts_with_record && specifiers.type.record->tag.empty()) {
            add_field(record, {.location = where, .type = specifiers.type});
        }
        return;
    }
    do {
        const Declarator declarator = parse_declarator(specifiers);
        if (tokens_.at(":")) source_.fail(tokens_.location(), "OpenCL C has no bit-fields");
        if (declarator.name.empty()) tokens_.fail_expecting("a member's name");
        add_field(record, declarator);
    } while (tokens_.accept(","));
    if (!tokens_.at("}")) tokens_.expect(";");
}

void Parser::add_field(Record& record, const Declarator& declarator) {
    const Type& type = declarator.type;
    const auto refuse = [&](std::string_view reason) {
        source_.fail(declarator.location, fmt::format("the member '{}' {}", declarator.name, reason));
    };
    if (declarator.parameters) refuse("cannot be a function");
    if (!type.is_complete() && !type.is(TypeKind::array)) refuse("has an incomplete type");
    if (type.is(TypeKind::image) || type.is(TypeKind::sampler) || type.is(TypeKind::event)) {
        refuse(fmt::format("cannot be of type '{}'", spelling(type)));
    }
    if (type.qualifiers.space != AddressSpace::private_memory) refuse("cannot have an address space of its own");
    if (record.field_of.contains(declarator.name)) refuse("is declared twice");
    if (!record.fields.empty() && !record.fields.back().type.is_complete()) refuse("follows an array without a size");
    record.members += 1 + (declarator.name.empty() ? type.record->members : 0);
    check_list_length(record.members, "a struct or union", "members");
    const auto list_name = [&](std::string_view name) {
        memory_.spend(declarator.location, name_entry_bytes + name.size());
        record.field_of.emplace(name, record.fields.size());
    };
    if (declarator.name.empty()) {
        for (const auto& [name, index] : type.record->field_of) list_name(name);
    } else {
        list_name(declarator.name);
    }
    record.fields.push_back({.name = std::string(declarator.name),
                             .type = type,
                             .packed = declarator.attributes.packed,
                             .stated_alignment = declarator.attributes.alignment});
}

Type Parser::parse_enum() {
    const Token& keyword = tokens_.take();
    Attributes attributes;
    parse_attributes(attributes);
    const Token* name = tokens_.at("{") ? nullptr : &expect_name();
    Tag* known = name != nullptr ? find_tag(*name, keyword.text, tokens_.at("{")) : nullptr;
    if (known == nullptr && name != nullptr && tokens_.at(";")) {
        memory_.spend(keyword.location, sizeof(Tag));
        known = &innermost_scope().tags[name->text];
        *known = {.keyword = keyword.text, .type = Type::number(Scalar::int32), .is_forward_enum = true};
    }
    if (known != nullptr) share_layout(*known, attributes);
    if (!tokens_.accept("{")) return known != nullptr ? known->type : Type::number(Scalar::int32);
    if (known != nullptr && !known->is_forward_enum) {
        source_.fail(name->location, fmt::format("'enum {}' is already defined", name->text));
    }

    std::vector<std::uint64_t> values;
    do {
        if (!values.empty() && tokens_.at("}")) break;
        const Token& enumerator = expect_name();
        Attributes ignored;
        parse_attributes(ignored);
        std::uint64_t value = values.empty() ? 0 : values.back() + 1;
        if (tokens_.accept("=")) value = parse_integer_constant("an enumerator's value")->values[0];
        values.push_back(value);
        memory_.spend(enumerator.location, sizeof(Symbol) + sizeof(Declarator));
        const Scalar scalar = enum_scalar({value}, sizeof(std::int32_t), false);
        declare(enumerator.text, enumerator.location,
                {.enumerator = typing_.integer(scalar, enumerator.location, value)});
    } while (tokens_.accept(","));
    tokens_.expect("}");
    parse_attributes(attributes);

    // As in Clang, the type is unsigned unless a value is negative, though each enumerator is an int.
    Type type = Type::number(enum_scalar(values, attributes.packed ? 1 : sizeof(std::int32_t), true));
    type.is_enumeration = true;
    type.stated_alignment = static_cast<std::uint32_t>(attributes.alignment);
    if (name != nullptr) innermost_scope().tags[name->text] = {keyword.text, type};
    return type;
}

}  // namespace rondo::language

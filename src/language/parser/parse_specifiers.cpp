// The words before a declarator: types, qualifiers, storage classes and attributes.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "language/parser/parser.hpp"

namespace rondo::language {
namespace {

constexpr std::size_t max_stated_alignment = std::size_t{1} << 28;

/// `__global` as `global`, `__inline__` as `inline`.
std::string_view without_underscores(std::string_view word) {
    if (!word.starts_with("__")) return word;
    word.remove_prefix(2);
    if (word.ends_with("__")) word.remove_suffix(2);
    return word;
}

std::optional<AddressSpace> space_named(std::string_view word) {
    for (const AddressSpace space :
         {AddressSpace::private_memory, AddressSpace::global, AddressSpace::constant, AddressSpace::local}) {
        if (word == spelling(space)) return space;
    }
    return std::nullopt;
}

std::optional<ImageAccess> access_named(std::string_view word) {
    if (word == "read_only") return ImageAccess::read_only;
    if (word == "write_only") return ImageAccess::write_only;
    if (word == "read_write") return ImageAccess::read_write;
    return std::nullopt;
}

/// The words that combine into the name of an integer type, in any order.
class IntegerWords {
public:
    bool add(std::string_view word) {
        const auto* found = std::ranges::find(words, word);
        if (found == words.end()) return false;
        ++counts_[static_cast<std::size_t>(found - words.begin())];
        return true;
    }

    bool empty() const { return counts_ == Counts{}; }

    std::optional<Type> type() const {
        const auto [signs, unsigneds, chars, shorts, ints, longs] = counts_;
        if (signs + unsigneds > 1 || chars + shorts + longs > 1 || chars + ints > 1) {
            return std::nullopt;
        }
        std::size_t bytes = 4;
        if (chars > 0) bytes = 1;
        if (shorts > 0) bytes = 2;
        if (longs > 0) bytes = 8;
        return Type::number(unsigneds > 0 ? unsigned_of_size(bytes) : signed_of_size(bytes));
    }

private:
    static constexpr std::array<std::string_view, 6> words = {"signed", "unsigned", "char", "short", "int", "long"};
    using Counts = std::array<int, words.size()>;
    Counts counts_{};
};

}  // namespace

bool Parser::starts_type(const Token& token) const {
    if (token.kind != TokenKind::identifier) return false;
    constexpr auto words = std::to_array<std::string_view>({"const", "volatile", "restrict", "signed", "unsigned",
                                                            "struct", "union", "enum", "typedef", "extern", "static",
                                                            "inline", "kernel", "auto", "register"});
    const std::string_view word = without_underscores(token.text);
    if (std::ranges::find(words, word) != words.end() || space_named(word) || access_named(word)) return true;
    if (word == "typeof") return find_symbol(token.text) == nullptr;
    return token.text == "__attribute__" || token.text == "_Alignas" || find_type(token.text).has_value();
}

Parser::Specifiers Parser::parse_specifiers() {
    const Nested nested(*this);
    const Location where = tokens_.location();
    const std::size_t begin = tokens_.position();
    Specifiers specifiers;
    Qualifiers qualifiers;
    IntegerWords integer;
    std::optional<ImageAccess> access;
    std::optional<Type> type;
    while (tokens_.at(TokenKind::identifier)) {
        const std::string_view word = without_underscores(tokens_.peek().text);
        if (at_attribute()) {
            parse_attributes(specifiers.attributes);
        } else if (access_named(word)) {
            if (access && access != access_named(word)) source_.fail(where, "an image has only one access qualifier");
            access = access_named(word);
            tokens_.take();
        } else if (integer.add(word == "signed" ? word : tokens_.peek().text)) {
            tokens_.take();
        } else if (!accept_qualifier(qualifiers) && !accept_storage(specifiers)) {
            if (type || !integer.empty()) break;
            type = accept_named_type();
            if (!type) break;
        }
    }

    if (!integer.empty()) {
        if (type || !integer.type()) source_.fail(where, "these words do not name a type together");
        type = integer.type();
    }
    if (!type) type = implicit_type(tokens_.position() > begin);
    if (access) {
        if (!type->is(TypeKind::image) && depth_ == ParseDepth::whole) {
            source_.fail(where, "only an image can be read_only or write_only");
        }
        type->access = *access;
    }
    specifiers.type = type->qualified(qualifiers);
    return specifiers;
}

Type Parser::implicit_type(bool any_specifier) const {
    if (!at_name()) tokens_.fail_expecting("a type");
    // As in C89, `const count = 3;` declares an int.
    const std::string& after_name = tokens_.peek(1).text;
    if (!any_specifier || (after_name != "=" && after_name != ";" && after_name != "(")) {
        source_.fail(tokens_.location(), fmt::format("unknown type '{}'", tokens_.peek().text));
    }
    return Type::number(Scalar::int32);
}

bool Parser::accept_qualifier(Qualifiers& qualifiers) {
    const std::string_view word = without_underscores(tokens_.peek().text);
    if (const auto space = space_named(word)) {
        if (qualifiers.space != AddressSpace::private_memory && qualifiers.space != *space) {
            source_.fail(tokens_.location(), "a type can be in only one address space");
        }
        qualifiers.space = *space;
    } else if (word == "const") {
        qualifiers.is_const = true;
    } else if (word == "volatile") {
        qualifiers.is_volatile = true;
    } else if (word == "restrict") {
        qualifiers.is_restrict = true;
    } else {
        const bool generic = tokens_.at("__generic") || (word == "generic" && starts_type(tokens_.peek(1)));
        if (!generic || depth_ == ParseDepth::whole) return false;
    }
    tokens_.take();
    return true;
}

bool Parser::accept_storage(Specifiers& specifiers) {
    const std::string_view word = without_underscores(tokens_.peek().text);
    if (word == "auto" || word == "register") {
        if (depth_ == ParseDepth::whole) source_.fail(tokens_.location(), fmt::format("OpenCL C has no '{}'", word));
    } else if (word == "typedef") {
        specifiers.is_typedef = true;
    } else if (word == "extern") {
        specifiers.is_extern = true;
    } else if (word == "static") {
        specifiers.is_static = true;
    } else if (word == "kernel") {
        specifiers.is_kernel = true;
    } else if (word != "inline" && !tokens_.at("__extension__") && !tokens_.at("_Noreturn")) {
        return false;
    }
    tokens_.take();
    return true;
}

std::optional<Type> Parser::accept_named_type() {
    if (tokens_.at("struct") || tokens_.at("union")) return parse_record();
    if (tokens_.at("enum")) return parse_enum();
    std::optional<Type> type = find_type(tokens_.peek().text);
    if (type) {
        tokens_.take();
    } else if (without_underscores(tokens_.peek().text) == "typeof") {
        type = parse_typeof();
    } else if (depth_ == ParseDepth::outline && tokens_.accept("pipe")) {
        parse_specifiers();
        type = Type{.kind = TypeKind::foreign};
    }
    return type;
}

Type Parser::parse_typeof() {
    const Unevaluated unevaluated(*this);
    tokens_.take();
    tokens_.expect("(");
    Type type = starts_type(tokens_.peek()) ? parse_type_name() : parse_expression()->type;
    tokens_.expect(")");
    // A copy of something in memory is private.
    if (!type.is(TypeKind::array)) type.qualifiers.space = AddressSpace::private_memory;
    return type;
}

bool Parser::at_attribute() const {
    return tokens_.at("__attribute__") || tokens_.at("__attribute") || tokens_.at("_Alignas");
}

void Parser::parse_attributes(Attributes& attributes) {
    while (at_attribute()) {
        const bool is_alignas = tokens_.take().text == "_Alignas";
        tokens_.expect("(");
        if (is_alignas) {
            const std::size_t alignment =
                starts_type(tokens_.peek()) ? parse_type_name().alignment() : parse_alignment();
            attributes.alignment = std::max(attributes.alignment, alignment);
        } else {
            tokens_.expect("(");
            do {
                if (tokens_.at(TokenKind::identifier)) parse_attribute(attributes);
            } while (tokens_.accept(","));
            tokens_.expect(")");
        }
        tokens_.expect(")");
    }
}

void Parser::parse_attribute(Attributes& attributes) {
    const Location where = tokens_.location();
    const std::string_view name = without_underscores(tokens_.take().text);
    if (!tokens_.at("(")) {
        attributes.packed |= name == "packed";
        attributes.overloadable |= name == "overloadable";
        attributes.noinline |= name == "noinline";
        if (name == "opencl_unroll_hint") attributes.unroll = 0;
        return;
    }

    const std::size_t opening = tokens_.position();
    tokens_.take();
    if (name == "aligned") {
        attributes.alignment = std::max(attributes.alignment, parse_alignment());
    } else if (name == "reqd_work_group_size") {
        auto& sizes = attributes.group_size.emplace();
        for (std::size_t& size : sizes) {
            if (&size != sizes.data()) tokens_.expect(",");
            size = parse_size("a work-group size");
            if (size == 0) source_.fail(where, "a required work-group size must be at least 1");
        }
    } else if (name == "opencl_unroll_hint") {
        attributes.unroll = parse_size("an unroll count");
    } else if (name == "ext_vector_type") {
        attributes.vector_lanes = parse_size("a vector's length");
    } else if (name == "vector_size") {
        attributes.vector_bytes = parse_size("a vector's size");
    } else if (depth_ == ParseDepth::whole && (name == "mode" || name == "cleanup" || name == "address_space")) {
        source_.fail(where, fmt::format("the attribute '{}' is not supported", name));
    } else {
        tokens_.rewind(opening);
        tokens_.skip_group();
        return;
    }
    tokens_.expect(")");
}

std::size_t Parser::parse_alignment() {
    const Location where = tokens_.location();
    const std::size_t alignment = parse_size("an alignment");
    if (!std::has_single_bit(alignment) || alignment > max_stated_alignment) {
        source_.fail(where,
                     fmt::format("the alignment {} is not a power of two up to {}", alignment, max_stated_alignment));
    }
    return alignment;
}

}  // namespace rondo::language

#include "language/parser/parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "language/default_float_mode.hpp"
#include "language/parser/call_order.hpp"

namespace rondo::language {
namespace {

std::vector<std::string_view> pragma_words(std::string_view text) {
    constexpr std::string_view separators = " \t(),";
    std::vector<std::string_view> words;
    for (std::size_t begin = text.find_first_not_of(separators); begin != std::string_view::npos;) {
        const std::size_t end = text.find_first_of(separators, begin);
        words.push_back(text.substr(begin, end - begin));
        begin = text.find_first_not_of(separators, end);
    }
    return words;
}

std::optional<std::size_t> pragma_number(std::string_view word) {
    std::size_t number = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), number).ec != std::errc{}) return std::nullopt;
    return number;
}

}  // namespace

Unit parse(const Source& source, ParseDepth depth) {
    const DefaultFloatMode float_mode;
    Unit unit;
    Parser(source, depth, unit).parse_unit();
    if (depth == ParseDepth::whole) unit.call_order = order_by_calls(source, unit);
    return unit;
}

Parser::Parser(const Source& source, ParseDepth depth, Unit& unit)
    : source_(source),
      depth_(depth),
      unit_(unit),
      memory_(source, "the parsed source", max_unit_mebibytes),
      constants_(source, "the constant data", max_constant_mebibytes),
      tokens_(source),
      typing_(source, unit, memory_),
      scopes_(1) {}

void Parser::parse_unit() {
    while (!tokens_.at_end()) {
        apply_pragmas();
        if (tokens_.accept(";")) continue;
        if (depth_ == ParseDepth::outline && (tokens_.accept("asm") || tokens_.accept("__asm__"))) {
            tokens_.skip_group();
        } else {
            parse_declaration();
        }
    }
}

Parser::Nested::Nested(Parser& parser) : parser_(parser) {
    if (parser.nesting_ >= max_nesting) {
        parser.source_.fail_limit(
            parser.tokens_.location(),
            fmt::format("the source is nested more than {} levels deep; flatten it", max_nesting));
    }
    ++parser.nesting_;
}

void Parser::check_list_length(std::size_t length, std::string_view owner, std::string_view what) const {
    if (length <= max_list_length) return;
    source_.fail_limit(tokens_.location(),
                       fmt::format("{} has more than {} {}; split it", owner, max_list_length, what));
}

void Parser::count_overload_steps(std::size_t steps) {
    overload_steps_ += steps;
    if (overload_steps_ <= max_overload_steps) return;
    source_.fail_limit(
        tokens_.location(),
        fmt::format("telling overloads apart takes more than {} steps; give the functions different names",
                    max_overload_steps));
}

bool Parser::is_keyword(std::string_view word) {
    constexpr auto keywords = std::to_array<std::string_view>(
        {"auto",    "bool",     "break",    "case",      "char",       "const",    "constant",  "continue",
         "default", "do",       "double",   "else",      "enum",       "extern",   "false",     "float",
         "for",     "global",   "goto",     "half",      "if",         "inline",   "int",       "kernel",
         "local",   "long",     "private",  "read_only", "read_write", "register", "restrict",  "return",
         "short",   "signed",   "sizeof",   "static",    "struct",     "switch",   "true",      "typedef",
         "union",   "unsigned", "vec_step", "void",      "volatile",   "while",    "write_only"});
    static_assert(std::ranges::is_sorted(keywords));
    return std::ranges::binary_search(keywords, word);
}

bool Parser::at_name() const {
    return tokens_.at(TokenKind::identifier) && !is_keyword(tokens_.peek().text) && !at_attribute();
}

const Token& Parser::expect_name() {
    if (!at_name()) tokens_.fail_expecting("a name");
    return tokens_.take();
}

const Parser::Symbol* Parser::find_symbol(std::string_view name) const {
    for (const Scope& scope : scopes_) {
        const auto found = scope.symbols.find(name);
        if (found != scope.symbols.end()) return &found->second;
    }
    return nullptr;
}

std::optional<Type> Parser::find_type(std::string_view name) const {
    if (const Symbol* symbol = find_symbol(name)) return symbol->type;
    if (auto type = standard_type(name)) return type;
    return depth_ == ParseDepth::outline ? foreign_type(name) : std::nullopt;
}

void Parser::declare(std::string_view name, Location where, Symbol symbol) {
    if (!innermost_scope().symbols.emplace(name, std::move(symbol)).second) {
        source_.fail(where, fmt::format("'{}' is already declared in this scope", name));
    }
}

std::optional<std::size_t> Parser::apply_pragmas() {
    std::optional<std::size_t> unroll;
    for (const std::string_view pragma : tokens_.take_pragmas()) {
        const std::vector<std::string_view> words = pragma_words(pragma);
        if (words.empty()) continue;
        if (words.size() == 3 && words[1] == "FP_CONTRACT") typing_.set_may_contract(words[2] != "OFF");
        if (words[0] == "pack") apply_pack_pragma(words);
        if (words[0] == "nounroll") unroll = 1;
        if (words[0] == "unroll") unroll = unroll_count(words);
    }
    return unroll;
}

void Parser::apply_pack_pragma(const std::vector<std::string_view>& words) {
    if (words.size() == 1) {
        pack_limits_.back() = 0;
        return;
    }
    if (words[1] == "push") pack_limits_.push_back(std::size_t{pack_limits_.back()});
    if (words[1] == "pop" && pack_limits_.size() > 1) pack_limits_.pop_back();
    const auto limit = pragma_number(words.back());
    if (limit && (*limit == 0 || std::has_single_bit(*limit))) pack_limits_.back() = *limit;
}

std::optional<std::size_t> Parser::unroll_count(const std::vector<std::string_view>& words) const {
    if (words.size() == 2) {
        const Symbol* symbol = find_symbol(words[1]);
        if (symbol != nullptr && symbol->enumerator != nullptr) return symbol->enumerator->values[0];
        if (const auto count = pragma_number(words[1])) return std::max<std::size_t>(*count, 1);
    }
    // Any other count is most often the loop's own, and it is only a hint.
    return 0;
}

}  // namespace rondo::language

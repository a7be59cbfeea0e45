#include "language/preprocessor/lexer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "language/preprocessor/limits.hpp"

namespace rondo::language::preprocessor {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_ascii(char c) {
    return static_cast<unsigned char>(c) < 0x80;
}

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' || !is_ascii(c);
}

/// The length of the white space that `text` starts with, within a line. Text pasted from a web page or joined from
/// several files has the two wide ones.
std::size_t blank_length(std::string_view text) {
    const char c = text.front();
    if (c == ' ' || c == '\t' || c == '\f' || c == '\v' || c == '\0') return 1;
    if (text.starts_with(no_break_space)) return no_break_space.size();
    return text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0;
}

std::size_t line_end_length(std::string_view text) {
    if (text.starts_with("\r\n")) return 2;
    return text.starts_with('\n') || text.starts_with('\r') ? 1 : 0;
}

/// The length of the backslash and line end that `text` starts with. Compilers forgive blanks between the two.
std::size_t splice_length(std::string_view text) {
    if (!text.starts_with('\\')) return 0;
    const std::size_t after_blanks = text.find_first_not_of(" \t", 1);
    if (after_blanks == std::string_view::npos) return text.size();
    const std::size_t line_end = line_end_length(text.substr(after_blanks));
    return line_end > 0 ? after_blanks + line_end : 0;
}

std::size_t punctuator_length(std::string_view text) {
    // Longest first.
    static constexpr std::array<std::string_view, 29> compound = {
        "%:%:", "<<=", ">>=", "...", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "*=",   "/=",  "%=",  "+=",  "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>", "%:"};
    if (text.size() < 2 || std::string_view("=<>.+-&|#:%").find(text[1]) == std::string_view::npos) return 1;
    for (const std::string_view punctuator : compound) {
        if (text.starts_with(punctuator)) return punctuator.size();
    }
    return 1;
}

std::string_view replace_digraph(std::string_view text) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 6> digraphs = {
        {{"<:", "["}, {":>", "]"}, {"<%", "{"}, {"%>", "}"}, {"%:", "#"}, {"%:%:", "##"}}};
    for (const auto& [digraph, meaning] : digraphs) {
        if (text == digraph) return meaning;
    }
    return text;
}

}  // namespace

bool Lexeme::is_stray() const {
    return kind == TokenKind::punctuator &&
           std::string_view("(),;[]{}=+-*/.<>&|!?:%^~").find(text.front()) == std::string_view::npos;
}

Lexer::Lexer(std::string_view text, std::uint32_t file) : location_{file, 1} {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Fault{location_, "the text is UTF-16; save it as UTF-8"};
    }
    join_lines(text);
}

void Lexer::join_lines(std::string_view text) {
    text_.reserve(text.size() + 1);
    while (!text.empty()) {
        const auto special = std::find_if(text.begin(), text.end(), [](char c) { return c == '\\' || c == '\r'; });
        text_.append(text.begin(), special);
        text = {special, text.end()};
        if (text.empty()) break;
        if (text.front() == '\r') {
            text_ += '\n';
            text.remove_prefix(line_end_length(text));
            continue;
        }
        if (const std::size_t splice = splice_length(text); splice > 0) {
            splices_.push_back(text_.size());
            text.remove_prefix(splice);
        } else {
            text_ += '\\';
            text.remove_prefix(1);
        }
    }
    text_ += '\n';  // Every scan stops here, so none needs a bound.
}

Location Lexer::here() {
    for (; splices_passed_ < splices_.size() && splices_[splices_passed_] <= position_; ++splices_passed_) {
        ++location_.line;
    }
    return location_;
}

void Lexer::renumber(Location next_line) {
    location_ = next_line;
}

bool Lexer::read_line(Lexemes& line) {
    line.clear();
    while (position_ < text_.size()) {
        const bool spaced = skip_space();
        const Location where = here();
        if (text_[position_] == '\n') {
            ++position_;
            ++location_.line;
            if (line.empty()) continue;
            return true;
        }
        if (line.size() == max_tokens) {
            throw Fault{where, fmt::format("a line has more than {} tokens; pass large data in a buffer", max_tokens)};
        }
        const std::size_t start = position_;
        const TokenKind kind = scan_token();
        std::string_view text = std::string_view(text_).substr(start, position_ - start);
        if (kind == TokenKind::punctuator && text.size() > 1) text = replace_digraph(text);
        line.push_back(
            {{kind, std::string(text), where}, spaced || line.empty(), static_cast<std::uint32_t>(position_)});
    }
    return false;
}

bool Lexer::skip_space() {
    const std::size_t start = position_;
    while (true) {
        const std::string_view rest = std::string_view(text_).substr(position_);
        if (const std::size_t blank = blank_length(rest); blank > 0) {
            position_ += blank;
        } else if (rest.starts_with("//")) {
            position_ += rest.find('\n');
        } else if (rest.starts_with("/*")) {
            const std::size_t end = rest.find("*/", 2);
            if (end == std::string_view::npos) throw Fault{here(), "this comment has no closing */"};
            const std::string_view comment = rest.substr(0, end + 2);
            location_.line += static_cast<std::uint32_t>(std::ranges::count(comment, '\n'));
            position_ += comment.size();
        } else {
            return position_ != start;
        }
    }
}

TokenKind Lexer::scan_token() {
    const std::string_view rest = std::string_view(text_).substr(position_);
    if (is_digit(rest[0]) || (rest[0] == '.' && is_digit(rest[1]))) {
        scan_number();
        return TokenKind::number;
    }
    const std::size_t prefix = rest[0] == 'L' ? 1 : 0;
    if (rest[prefix] == '"' && scan_quoted(position_ + prefix)) return TokenKind::string;
    if (rest[prefix] == '\'' && scan_quoted(position_ + prefix)) return TokenKind::character;
    if (is_word_character(rest[0])) {
        std::size_t length = 1;
        while (is_word_character(rest[length]) && (is_ascii(rest[length]) || blank_length(rest.substr(length)) == 0)) {
            ++length;
        }
        position_ += length;
        return TokenKind::identifier;
    }
    // A quote that nothing closes takes the rest of its line, so that no line is scanned twice.
    position_ += rest[0] == '"' || rest[0] == '\'' ? rest.find('\n') : punctuator_length(rest);
    return TokenKind::punctuator;
}

void Lexer::scan_number() {
    for (++position_;; ++position_) {
        const char c = text_[position_];
        const bool exponent_sign =
            (c == '+' || c == '-') && std::string_view("eEpP").find(text_[position_ - 1]) != std::string_view::npos;
        const bool ascii_word = is_word_character(c) && is_ascii(c);
        if (!ascii_word && c != '.' && !exponent_sign) return;
    }
}

bool Lexer::scan_quoted(std::size_t quote) {
    for (std::size_t i = quote + 1; text_[i] != '\n'; ++i) {
        if (text_[i] == text_[quote]) {
            position_ = i + 1;
            return true;
        }
        if (text_[i] == '\\' && text_[i + 1] != '\n') ++i;
    }
    return false;
}

std::size_t offset_as_written(std::string_view text, std::size_t end) {
    std::size_t offset = 0;
    for (; end > 0; --end) {
        while (const std::size_t splice = splice_length(text.substr(offset))) offset += splice;
        offset += std::max<std::size_t>(line_end_length(text.substr(offset)), 1);
    }
    return offset;
}

Lexemes lex(std::string_view text, Location where) {
    Lexemes all;
    Lexer lexer(text, where.file);
    lexer.renumber(where);
    for (Lexemes line; lexer.read_line(line);) {
        if (all.size() + line.size() > max_tokens) {
            throw Fault{where, fmt::format("the text has more than {} tokens; shorten it", max_tokens)};
        }
        for (Lexeme& lexeme : line) {
            lexeme.location = where;
            all.push_back(std::move(lexeme));
        }
    }
    return all;
}

std::string spell(std::span<const Lexeme> lexemes) {
    std::string text;
    for (const Lexeme& lexeme : lexemes) {
        if (lexeme.follows_space && !text.empty()) text += ' ';
        text += lexeme.text;
    }
    return text;
}

std::string quote(std::string_view text) {
    std::string literal = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\') literal += '\\';
        if (static_cast<unsigned char>(c) < ' ') {
            literal += fmt::format("\\{:03o}", static_cast<unsigned char>(c));
        } else {
            literal += c;
        }
    }
    return literal + '"';
}

std::string unquote(std::string_view literal) {
    std::string text;
    for (std::size_t i = literal.find('"') + 1; i + 1 < literal.size(); ++i) {
        if (literal[i] == '\\' && (literal[i + 1] == '"' || literal[i + 1] == '\\')) ++i;
        text += literal[i];
    }
    return text;
}

}  // namespace rondo::language::preprocessor

#include "language/parser/token_cursor.hpp"

#include <fmt/format.h>

#include <string>

namespace rondo::language {

TokenCursor::TokenCursor(const Source& source) : source_(source), position_(skip_pragmas(0)) {
    if (!source.tokens.empty()) end_.location = source.tokens.back().location;
}

const Token& TokenCursor::peek(std::size_t ahead) const {
    std::size_t index = position_;
    for (; ahead > 0; --ahead) index = skip_pragmas(index + 1);
    return index < source_.tokens.size() ? source_.tokens[index] : end_;
}

const Token& TokenCursor::take() {
    const Token& token = peek();
    if (!at_end()) position_ = skip_pragmas(position_ + 1);
    return token;
}

bool TokenCursor::accept(std::string_view text) {
    if (!at(text)) return false;
    take();
    return true;
}

void TokenCursor::expect(std::string_view text) {
    if (accept(text)) return;
    if (text == ";" && position_ > 0 && !at_end()) {
        // A missing semicolon belongs to the line before.
        source_.fail(source_.tokens[position_ - 1].location, fmt::format("expected ';' before '{}'", peek().text));
    }
    fail_expecting(fmt::format("'{}'", text));
}

std::size_t TokenCursor::skip_group() {
    constexpr std::string_view openers = "([{";
    constexpr std::string_view closers = ")]}";
    std::string awaited;
    while (true) {
        const std::string& text = peek().text;
        const char bracket = at(TokenKind::punctuator) && text.size() == 1 ? text[0] : ' ';
        if (openers.find(bracket) != std::string_view::npos) {
            awaited += closers[openers.find(bracket)];
        } else if (at_end() || closers.find(bracket) != std::string_view::npos) {
            if (awaited.empty()) fail_expecting("';'");
            if (bracket != awaited.back()) fail_expecting(fmt::format("'{}'", awaited.back()));
            awaited.pop_back();
        }
        const std::size_t passed = position_;
        take();
        if (awaited.empty()) return passed;
    }
}

std::vector<std::string_view> TokenCursor::take_pragmas() {
    std::vector<std::string_view> pragmas;
    for (; pragmas_taken_ < position_; ++pragmas_taken_) {
        const Token& token = source_.tokens[pragmas_taken_];
        if (token.kind == TokenKind::pragma) pragmas.emplace_back(token.text);
    }
    return pragmas;
}

void TokenCursor::fail_expecting(std::string_view what) const {
    const std::string found = at_end() ? "the end of the source" : fmt::format("'{}'", peek().text);
    source_.fail(location(), fmt::format("expected {}, found {}", what, found));
}

std::size_t TokenCursor::skip_pragmas(std::size_t index) const {
    while (index < source_.tokens.size() && source_.tokens[index].kind == TokenKind::pragma) ++index;
    return index;
}

}  // namespace rondo::language

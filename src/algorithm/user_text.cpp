#include "algorithm/user_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rondo::algorithm {

namespace {

constexpr std::string_view word_characters = "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view opening_brackets = "([{";
constexpr std::string_view closing_brackets = ")]}";

/// Splits text into words, literals, directives and single characters, and drops comments.
class TextScanner {
public:
    explicit TextScanner(std::string_view text) : text_(text) {}

    /// Empty at the end; "/*" for a comment that has none.
    std::string_view next() {
        skip_blanks();
        const std::size_t start = position_;
        if (start == text_.size()) return {};
        const char first = text_[position_++];
        if (text_.substr(start).starts_with("/*")) {
            position_ = text_.size();
            return text_.substr(start, 2);
        }
        if (first == '#') {
            skip_to('\n');
        } else if (first == '"' || first == '\'') {
            skip_to(first);
        } else if (word_characters.find(first) != std::string_view::npos) {
            position_ = std::min(text_.find_first_not_of(word_characters, start), text_.size());
        }
        return text_.substr(start, position_ - start);
    }

    std::size_t position() const { return position_; }

private:
    /// Moves past the next `end` that no backslash escapes.
    void skip_to(char end) {
        while (position_ < text_.size() && text_[position_] != end) {
            const std::string_view rest = text_.substr(position_);
            position_ += rest.starts_with("\\\r\n") ? 3 : rest.starts_with('\\') ? 2 : 1;
        }
        position_ = std::min(position_ + 1, text_.size());
    }

    void skip_blanks() {
        while (true) {
            position_ = std::min(text_.find_first_not_of(" \t\r\n\v\f", position_), text_.size());
            const std::string_view rest = text_.substr(position_);
            if (rest.starts_with("//")) {
                skip_to('\n');
            } else if (rest.starts_with("/*") && rest.find("*/", 2) != std::string_view::npos) {
                position_ += rest.find("*/", 2) + 2;
            } else {
                return;
            }
        }
    }

    std::string_view text_;
    std::size_t position_ = 0;
};

/// Whether `word`, outside all brackets and followed by `next`, is the name in a declaration.
bool is_declared_name(std::string_view word, std::string_view next) {
    return is_identifier(word) && next.find_first_of("(;=[{,") == 0 && !word.starts_with('_') && word != "struct" &&
           word != "union" && word != "enum";
}

}  // namespace

TextOutline outline_text(std::string_view text) {
    TextOutline outline;
    TextScanner scanner(text);
    std::string expected;  // the closing brackets that are due, innermost last
    std::string_view previous;
    bool in_initialiser = false;
    for (std::string_view token = scanner.next(); !token.empty(); previous = token, token = scanner.next()) {
        outline.is_blank = false;
        outline.has_return |= token == "return";
        if (token != ";") outline.expression_size = scanner.position();
        if (expected.empty()) {
            if (!in_initialiser && is_declared_name(previous, token)) outline.declared.emplace_back(previous);
            in_initialiser = token == "=" || (in_initialiser && token != ";");
        }

        if (token == "/*") {
            outline.fault = "a comment is not closed";
            return outline;
        }
        if (token.starts_with('#')) {
            TextScanner directive(token.substr(1));
            if (directive.next() == "define") outline.macros.emplace_back(directive.next());
        } else if (const auto bracket = opening_brackets.find(token[0]); bracket != std::string_view::npos) {
            expected += closing_brackets[bracket];
        } else if (closing_brackets.find(token[0]) != std::string_view::npos) {
            if (!expected.ends_with(token)) {
                outline.fault = fmt::format("a '{}' closes nothing", token);
                return outline;
            }
            expected.pop_back();
        }
    }
    if (!expected.empty()) outline.fault = fmt::format("a '{}' is missing", expected.back());
    return outline;
}

bool is_identifier(std::string_view text) {
    return !text.empty() && text.find_first_not_of(word_characters) == std::string_view::npos &&
           (text[0] < '0' || text[0] > '9');
}

}  // namespace rondo::algorithm

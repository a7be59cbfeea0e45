#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "language/source.hpp"

namespace rondo::language::preprocessor {

/// A token while it is being preprocessed.
struct Lexeme : Token {
    bool follows_space = false;
    std::uint32_t end = 0;  ///< From a Lexer: where it ends in the text, for `offset_as_written`.

    bool is(std::string_view punctuator) const { return kind == TokenKind::punctuator && text == punctuator; }
    bool is_identifier() const { return kind == TokenKind::identifier; }
    /// A character that C has no use for, such as `@` or a lone quote. It is harmless until it reaches the result.
    bool is_stray() const;
};

using Lexemes = std::vector<Lexeme>;

/// A fault in the text. Its file is still an index, so `preprocess` makes the CompileError.
struct Fault {
    Location where;
    std::string message;
};

/// Splits a text into logical lines of preprocessing tokens. Takes a byte-order mark and any line ending.
class Lexer {
public:
    Lexer(std::string_view text, std::uint32_t file);

    /// Replaces `line` by the next line that has tokens; false at the end.
    bool read_line(Lexemes& line);

    /// Gives the line after the one last read a new place, as `#line` does.
    void renumber(Location next_line);

private:
    void join_lines(std::string_view text);
    Location here();
    /// Skips blanks and comments, up to the end of the line.
    bool skip_space();
    TokenKind scan_token();
    void scan_number();
    bool scan_quoted(std::size_t quote);

    std::string text_;
    std::vector<std::size_t> splices_;  ///< Where in `text_` a backslash and its line end were taken out.
    std::size_t splices_passed_ = 0;
    std::size_t position_ = 0;
    Location location_;
};

/// The offset in `text` of a Lexeme's `end`, which counts no line splices and one byte for each line end.
std::size_t offset_as_written(std::string_view text, std::size_t end);

/// All the tokens of `text`, whatever their lines, placed at `where`.
Lexemes lex(std::string_view text, Location where);

/// The tokens as they were written, with one space where there was any.
std::string spell(std::span<const Lexeme> lexemes);

/// A string literal that holds `text`.
std::string quote(std::string_view text);

/// The content of a string literal, with `\"` and `\\` undone.
std::string unquote(std::string_view literal);

}  // namespace rondo::language::preprocessor

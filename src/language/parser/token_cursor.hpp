#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "language/source.hpp"

namespace rondo::language {

/// A place among a source's tokens. It steps over pragmas, and hands them out on request.
class TokenCursor {
public:
    explicit TokenCursor(const Source& source);

    /// The index of the current token in the source.
    std::size_t position() const { return position_; }
    void rewind(std::size_t position) { position_ = position; }
    bool at_end() const { return position_ >= source_.tokens.size(); }

    /// Past the end, a punctuator without text.
    const Token& peek(std::size_t ahead = 0) const;
    Location location() const { return peek().location; }
    bool at(std::string_view text) const { return peek().text == text; }
    bool at(TokenKind kind) const { return peek().kind == kind; }

    const Token& take();
    bool accept(std::string_view text);
    /// @throws CompileError if the current token is another.
    void expect(std::string_view text);
    /// Steps over one token, or from an opening bracket past its partner. Returns the index of the last token passed.
    std::size_t skip_group();

    /// The pragmas before the current token that no earlier call has given.
    std::vector<std::string_view> take_pragmas();

    /// Throws CompileError: "expected `what`, found ...".
    [[noreturn]] void fail_expecting(std::string_view what) const;

private:
    std::size_t skip_pragmas(std::size_t index) const;

    const Source& source_;
    Token end_;
    std::size_t position_;
    std::size_t pragmas_taken_ = 0;
};

}  // namespace rondo::language

#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace rondo::language {

/// A place in the user's text. For a macro's tokens, the place where the macro is used.
struct Location {
    std::uint32_t file = 0;  ///< An index into Source::files.
    std::uint32_t line = 0;
};

enum class TokenKind : std::uint8_t {
    identifier,  ///< Keywords too.
    number,      ///< A whole preprocessing number, with its suffix: `0x1.8p+3f`, `1.0h`.
    character,   ///< With its quotes.
    string,      ///< With its quotes; adjacent strings are not joined.
    punctuator,  ///< Digraphs are replaced.
    pragma,      ///< What follows `#pragma`, or the content of `_Pragma`: "unroll 4", "OPENCL FP_CONTRACT OFF".
};

struct Token {
    TokenKind kind = TokenKind::punctuator;
    std::string text;
    Location location;
};

/// A preprocessed source: no white space, comments, macros or directives are left.
struct Source {
    std::vector<std::string> files;
    std::vector<Token> tokens;
    /// The options left for the compiler, each a known one: `-cl-fast-relaxed-math`, `-w` and so on.
    std::vector<std::string> flags;

    bool has_flag(std::string_view flag) const;

    /// Throws CompileError as "file:line: error: message".
    [[noreturn]] void fail(Location where, std::string_view message) const;
    /// The same, as PastLimit.
    [[noreturn]] void fail_limit(Location where, std::string_view message) const;
};

}  // namespace rondo::language

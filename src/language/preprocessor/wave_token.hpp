#pragma once

// The token and lexer types that Boost.Wave's macro engine is instantiated with. Only wave_engine.hpp includes this.

#include <cstddef>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include <boost/wave/language_support.hpp>
#include <boost/wave/token_ids.hpp>

#include "language/preprocessor/lexer.hpp"
#include "language/preprocessor/limits.hpp"

namespace rondo::language::preprocessor {

/// Thrown when expansion goes past `max_tokens` at once, or `max_expansion_steps` in all.
struct ExpansionTooLarge {};

/// Thrown when `##` gives no token.
struct UnreadablePaste {};

/// Counts this thread's tokens as they are made, because Wave can multiply them without calling any hook.
class TokenMeter {
public:
    explicit TokenMeter(std::size_t characters) : weight_(1 + characters / characters_per_token) { add(); }
    TokenMeter(const TokenMeter& other) : weight_(other.weight_) { add(); }
    ~TokenMeter() { tokens_alive -= weight_; }

    TokenMeter& operator=(const TokenMeter& other) {
        TokenMeter copy(other);
        std::swap(weight_, copy.weight_);
        return *this;
    }

    static void restart() { tokens_made = 0; }

private:
    static constexpr std::size_t characters_per_token = 16;

    void add() const {
        tokens_made += weight_;
        if (tokens_made > max_expansion_steps || tokens_alive + weight_ > max_tokens) throw ExpansionTooLarge{};
        tokens_alive += weight_;
    }

    static inline thread_local std::size_t tokens_alive = 0;
    static inline thread_local std::size_t tokens_made = 0;
    std::size_t weight_;
};

/// Wave's idea of a position. Locations are kept outside Wave, so it is empty.
struct WavePosition {
    WavePosition() = default;
    explicit WavePosition(const std::string& /*file*/, unsigned /*line*/ = 0) {}

    static std::string get_file() { return {}; }
    static unsigned get_line() { return 0; }
    static unsigned get_column() { return 0; }
};

class WaveToken {
public:
    using string_type = std::string;
    using position_type = WavePosition;

    WaveToken() = default;
    WaveToken(boost::wave::token_id id, std::string value, WavePosition /*position*/ = {})
        : meter_(value.size()), id_(id), value_(std::move(value)) {}

    explicit WaveToken(const Lexeme& lexeme) : WaveToken(id_of(lexeme), lexeme.text) {}

    // NOLINTNEXTLINE(google-explicit-constructor): Wave compares tokens with ids.
    operator boost::wave::token_id() const { return id_; }
    bool is_valid() const { return id_ != boost::wave::T_EOI; }
    const std::string& get_value() const { return value_; }
    void set_token_id(boost::wave::token_id id) { id_ = id; }
    void set_value(std::string value) { *this = WaveToken(id_, std::move(value)); }

    static const WavePosition& get_position() { return nowhere; }
    static const WavePosition& get_expand_position() { return nowhere; }
    static void set_position(WavePosition /*position*/) {}
    static void set_expand_position(WavePosition /*position*/) {}

    TokenKind kind() const {
        using namespace boost::wave;
        if (id_ == T_IDENTIFIER || id_ == T_NONREPLACABLE_IDENTIFIER) return TokenKind::identifier;
        if (id_ == T_PP_NUMBER) return TokenKind::number;
        if (id_ == T_CHARLIT) return TokenKind::character;
        if (id_ == T_STRINGLIT) return TokenKind::string;
        return id_ == T_PP_PRAGMA ? TokenKind::pragma : TokenKind::punctuator;
    }

private:
    static constexpr WavePosition nowhere{};

    static boost::wave::token_id id_of(const Lexeme& lexeme) {
        using namespace boost::wave;
        switch (lexeme.kind) {
            case TokenKind::identifier:
                // `_Pragma` is carried out on the result.
                return lexeme.text == "_Pragma" ? T_NONREPLACABLE_IDENTIFIER : T_IDENTIFIER;
            case TokenKind::number:
                return T_PP_NUMBER;
            case TokenKind::character:
                return T_CHARLIT;
            case TokenKind::string:
                return T_STRINGLIT;
            case TokenKind::pragma:
                return T_PP_PRAGMA;
            case TokenKind::punctuator:
                break;
        }
        if (lexeme.is("(")) return T_LEFTPAREN;
        if (lexeme.is(")")) return T_RIGHTPAREN;
        if (lexeme.is(",")) return T_COMMA;
        // Expansion treats all the others alike. `#` and `##` are operators only where a definition says so.
        return T_SEMICOLON;
    }

    TokenMeter meter_{0};
    boost::wave::token_id id_ = boost::wave::T_EOI;
    std::string value_;
};

inline bool token_is_valid(const WaveToken& token) {
    return token.is_valid();
}

/// What Wave reads the result of `##` with.
class WaveLexer {
public:
    using token_type = WaveToken;
    using iterator_category = std::forward_iterator_tag;
    using value_type = WaveToken;
    using difference_type = std::ptrdiff_t;
    using pointer = const WaveToken*;
    using reference = const WaveToken&;

    WaveLexer() = default;

    template <class Iterator>
    WaveLexer(Iterator first, Iterator last, WavePosition /*position*/, boost::wave::language_support /*language*/) {
        const std::string text(first, last);
        if (text.starts_with("/*") || text.starts_with("//")) throw UnreadablePaste{};
        const Lexemes lexemes = lex(text, {});
        reversed_ = std::vector<WaveToken>(lexemes.rbegin(), lexemes.rend());
    }

    const WaveToken& operator*() const { return reversed_.back(); }
    bool operator==(const WaveLexer& other) const { return reversed_.size() == other.reversed_.size(); }

    WaveLexer& operator++() {
        reversed_.pop_back();
        return *this;
    }

private:
    std::vector<WaveToken> reversed_;
};

using WaveTokens = std::list<WaveToken>;

}  // namespace rondo::language::preprocessor

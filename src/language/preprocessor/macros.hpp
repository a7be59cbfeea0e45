#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "language/preprocessor/lexer.hpp"

namespace rondo::language::preprocessor {

/// The macros of one build, and their expansion by Boost.Wave. An object stays on the thread that made it, and a
/// thread has one at a time.
class Macros {
public:
    /// `files` gives `__FILE__` its names, and must outlive this.
    explicit Macros(const std::vector<std::string>& files);
    ~Macros();
    Macros(const Macros&) = delete;
    Macros& operator=(const Macros&) = delete;

    /// Takes what follows `#define`, starting with the name. The name is not defined yet.
    void define(std::span<const Lexeme> definition);
    void undefine(const Lexeme& name);
    bool is_defined(const std::string& name) const;

    /// Replaces the macros in `text`, which holds the whole of each call. What a call gives is placed at its name.
    void expand(Lexemes& text);

    /// The same for an `#if`, where the operand of `defined` stays as it is.
    void expand_condition(Lexemes& text);

private:
    class Engine;
    std::unique_ptr<Engine> engine_;
};

}  // namespace rondo::language::preprocessor

#include "language/preprocessor/macros.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <set>
#include <utility>

#include "language/preprocessor/wave_engine.hpp"

namespace rondo::language::preprocessor {
namespace {

namespace wave = boost::wave;

/// Marks the operand of each `defined` so that it is not expanded.
void protect_defined_operands(WaveTokens& tokens, const std::vector<WaveToken>& parameters) {
    bool in_operator = false;
    for (WaveToken& token : tokens) {
        if (token == wave::T_SPACE || token == wave::T_LEFTPAREN) continue;
        const auto is_token = [&](const WaveToken& parameter) { return parameter.get_value() == token.get_value(); };
        if (in_operator && token == wave::T_IDENTIFIER && std::ranges::none_of(parameters, is_token)) {
            token.set_token_id(wave::T_NONREPLACABLE_IDENTIFIER);
        }
        in_operator = token.get_value() == "defined";
    }
}

/// A `#define`, in the form that Wave takes.
class MacroDefinition {
public:
    explicit MacroDefinition(std::span<const Lexeme> line) : name_(line.front()), rest_(line.subspan(1)) {
        has_parameters = !rest_.empty() && rest_.front().is("(") && !rest_.front().follows_space;
        if (has_parameters) read_parameters();
        read_body();
    }

    bool has_parameters = false;
    std::vector<WaveToken> parameters;
    WaveTokens body;

private:
    [[noreturn]] void fail(std::string_view problem) const {
        throw Fault{name_.location, fmt::format("in the definition of macro '{}', {}", name_.text, problem)};
    }

    bool accept(std::string_view punctuator) {
        if (rest_.empty() || !rest_.front().is(punctuator)) return false;
        rest_ = rest_.subspan(1);
        return true;
    }

    void read_parameters() {
        accept("(");
        if (accept(")")) return;
        do {
            if (parameters.size() == max_parameters) {
                fail(fmt::format("there are more than {} parameters", max_parameters));
            }
            std::string parameter = "__VA_ARGS__";
            if (!rest_.empty() && rest_.front().is_identifier()) {
                parameter = rest_.front().text;
                rest_ = rest_.subspan(1);
            } else if (rest_.empty() || !rest_.front().is("...")) {
                fail("a parameter's name is missing");
            }
            names_.insert(parameter);
            if (accept("...")) {
                variadic_name_ = parameter;  // GNU C lets it have a name.
                parameters.emplace_back(wave::T_ELLIPSIS, "...");
                break;
            }
            parameters.emplace_back(wave::T_IDENTIFIER, parameter);
        } while (accept(","));
        if (!accept(")")) fail("the parameters need a closing ')'");
    }

    void read_body() {
        if (!rest_.empty() && (rest_.front().is("##") || rest_.back().is("##")))
            fail("'##' needs a token on each side");
        for (std::size_t i = 0; i < rest_.size(); ++i) {
            const Lexeme& lexeme = rest_[i];
            if (lexeme.follows_space && i > 0) body.emplace_back(wave::T_SPACE, " ");
            if (lexeme.is(",") && i + 2 < rest_.size() && rest_[i + 1].is("##") &&
                rest_[i + 2].text == variadic_name_) {
                // GNU's `, ## __VA_ARGS__` drops the comma where there are no arguments.
                for (const Lexeme& part : lex("__VA_OPT__(,)", {})) body.emplace_back(part);
                ++i;
            } else if (lexeme.is("##")) {
                body.emplace_back(wave::T_POUND_POUND, "##");
            } else if (lexeme.is("#") && has_parameters) {
                if (i + 1 == rest_.size() || !names_.contains(rest_[i + 1].text))
                    fail("'#' needs a parameter after it");
                body.emplace_back(wave::T_POUND, "#");
            } else if (lexeme.text == variadic_name_) {
                body.emplace_back(wave::T_IDENTIFIER, "__VA_ARGS__");
            } else {
                body.emplace_back(lexeme);
            }
        }
        protect_defined_operands(body, parameters);
    }

    const Lexeme& name_;
    std::span<const Lexeme> rest_;
    std::set<std::string> names_;  ///< Of the parameters.
    std::string variadic_name_;
};

/// All that Wave's macro engine asks of its context, with the hooks that it calls.
class WaveContext : public wave::context_policies::default_preprocessing_hooks {
public:
    using token_type = WaveToken;
    using string_type = std::string;
    using position_type = WavePosition;
    using lexer_type = WaveLexer;
    using token_sequence_type = WaveTokens;

    explicit WaveContext(const std::vector<std::string>& files) : files_(files) {}

    /// Notes where the outermost macro is used.
    void begin_call(const Lexeme& name) {
        where_ = name.location;
        name_ = name.text;
        stack_base_ = stack_address();
    }

    [[noreturn]] void fail(std::string_view problem) const {
        throw Fault{where_, fmt::format("in macro '{}': {}", name_, problem)};
    }

    WaveContext& derived() { return *this; }
    WaveContext& get_hooks() { return *this; }
    static WavePosition get_main_pos() { return {}; }
    static std::size_t get_iteration_depth() { return 0; }
    /// For `__VA_OPT__`, and for calls that leave out the variable arguments.
    static wave::language_support get_language() { return wave::support_cpp2a; }

    [[noreturn]] void throw_exception(const WaveContext& /*context*/, const wave::cpp_exception& error) const {
        if (error.get_errorcode() == wave::preprocess_exception::improperly_terminated_macro) {
            fail("a call has no closing ')'; one that starts in a macro's definition must end there too");
        }
        const std::string_view text = error.description();
        fail(text.substr(text.find(": ") + 2));  // After Wave's word for the severity.
    }

    bool expanding_object_like_macro(const WaveContext& /*context*/, const WaveToken& name, WaveTokens& body,
                                     const WaveToken& /*call*/) {
        if (name.get_value() == "__LINE__") body = {{wave::T_PP_NUMBER, fmt::to_string(where_.line)}};
        if (name.get_value() == "__FILE__") body = {{wave::T_STRINGLIT, quote(files_.at(where_.file))}};
        if (name.get_value() == "__COUNTER__") body = {{wave::T_PP_NUMBER, fmt::to_string(counter_++)}};
        enter();
        return false;
    }

    /// For Wave's own built-in macros, of which only `__INCLUDE_LEVEL__` is left.
    bool expanding_object_like_macro(const WaveContext& /*context*/, const WaveToken& /*name*/,
                                     const WaveTokens& /*body*/, const WaveToken& /*call*/) const {
        fail("this built-in macro is not part of OpenCL C");
    }

    template <class Iterator>
    bool expanding_function_like_macro(const WaveContext& /*context*/, const WaveToken& name,
                                       const std::vector<WaveToken>& parameters, const WaveTokens& /*body*/,
                                       const WaveToken& /*call*/, std::vector<WaveTokens>& arguments,
                                       const Iterator& /*open*/, const Iterator& /*close*/) {
        // Where a call leaves out the variable arguments, Wave's `#__VA_ARGS__` would read past the last one.
        if (arguments.size() < parameters.size()) arguments.push_back({{wave::T_PLACEMARKER, ""}});
        if (name.get_value() != "__VA_OPT__") enter();  // That one is not rescanned.
        return false;
    }

    void rescanned_macro(const WaveContext& /*context*/, const WaveTokens& /*result*/) { --depth_; }

private:
    /// Wave also recurses from a call to one that directly follows it, which `depth_` does not see.
    static constexpr std::uintptr_t max_stack_bytes = std::uintptr_t{1} << 20;

    static std::uintptr_t stack_address() { return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)); }

    void enter() {
        if (++depth_ > max_nesting || stack_address() + max_stack_bytes < stack_base_) {
            fail(fmt::format("macros are nested or chained more than {} deep; simplify them", max_nesting));
        }
    }

    const std::vector<std::string>& files_;
    Location where_;
    std::string name_;
    std::size_t depth_ = 0;
    std::size_t counter_ = 0;
    std::uintptr_t stack_base_ = 0;
};

}  // namespace

class Macros::Engine {
public:
    explicit Engine(const std::vector<std::string>& files) : context_(files), map_(context_) {}

    void define(std::span<const Lexeme> line) {
        const Lexeme& name = line.front();
        context_.begin_call(name);
        try {
            MacroDefinition definition(line);
            // "Predefined" lifts Wave's ban on names such as `__STDC__`.
            map_.add_macro(WaveToken(name), definition.has_parameters, definition.parameters, definition.body,
                           /*is_predefined=*/true);
        } catch (const ExpansionTooLarge&) {
            context_.fail(fmt::format("the definitions have more than {} tokens; shorten them", max_tokens));
        } catch (const wave::cpp_exception& error) {
            context_.throw_exception(context_, error);
        }
    }

    void undefine(const Lexeme& name) {
        if (!is_defined(name.text)) return;
        context_.begin_call(name);
        map_.remove_macro(name.text, {}, /*even_predefined=*/true);
    }

    bool is_defined(const std::string& name) const { return map_.is_defined(name); }

    void expand(Lexemes& text, bool is_condition) {
        const auto is_macro = [this](const Lexeme& lexeme) {
            return lexeme.is_identifier() && is_defined(lexeme.text);
        };
        const auto first_macro = std::ranges::find_if(text, is_macro);
        if (first_macro == text.end()) return;
        context_.begin_call(*first_macro);
        try {
            text = expand_all(text, is_condition);
        } catch (const ExpansionTooLarge&) {
            context_.fail(fmt::format("expansion needs more than {} tokens at once or {} steps in all; simplify it",
                                      max_tokens, max_expansion_steps));
        } catch (const UnreadablePaste&) {
            context_.fail("'##' gives the start of a comment, not a token");
        }
    }

private:
    Lexemes expand_all(Lexemes& text, bool is_condition) {
        WaveTokens input;
        for (const Lexeme& lexeme : text) {
            if (lexeme.follows_space) input.emplace_back(wave::T_SPACE, " ");
            input.emplace_back(lexeme);
        }
        if (is_condition) protect_defined_operands(input, {});

        Lexemes result;
        auto lexeme = text.begin();
        for (auto next = input.begin(); next != input.end();) {
            const auto start = next;
            if (*next == wave::T_IDENTIFIER && is_defined(next->get_value())) {
                expand_call(*lexeme, next, input.end(), result);
            } else if (*next++ != wave::T_SPACE) {
                result.push_back(std::move(*lexeme));
            }
            lexeme += std::count_if(start, next, [](const WaveToken& token) { return token != wave::T_SPACE; });
        }
        return result;
    }

    /// Expands the macro at `next`, and moves `next` past all that the call took.
    void expand_call(const Lexeme& name, WaveTokens::iterator& next, WaveTokens::iterator end, Lexemes& result) {
        context_.begin_call(name);
        WaveTokens finished;
        WaveTokens to_rescan;
        bool spaced = name.follows_space;
        do {
            bool saw_newline = false;
            const WaveToken& token =
                map_.expand_tokensequence(next, end, finished, to_rescan, saw_newline, false, false);
            if (token == wave::T_SPACE) {
                spaced = true;
            } else if (token.is_valid() && token != wave::T_PLACEHOLDER && token != wave::T_PLACEMARKER) {
                if (result.size() == max_tokens) throw ExpansionTooLarge{};
                result.push_back({{token.kind(), token.get_value(), name.location}, std::exchange(spaced, false)});
            }
        } while (!finished.empty() || !to_rescan.empty());
    }

    WaveContext context_;
    wave::util::macromap<WaveContext> map_;
};

Macros::Macros(const std::vector<std::string>& files) {
    TokenMeter::restart();
    engine_ = std::make_unique<Engine>(files);
    // The context fills these in at each use.
    for (const char* name : {"__LINE__", "__FILE__", "__COUNTER__"}) define(lex(name, {}));
}

Macros::~Macros() = default;

void Macros::define(std::span<const Lexeme> definition) {
    engine_->define(definition);
}

void Macros::undefine(const Lexeme& name) {
    engine_->undefine(name);
}

bool Macros::is_defined(const std::string& name) const {
    return engine_->is_defined(name);
}

void Macros::expand(Lexemes& text) {
    engine_->expand(text, /*is_condition=*/false);
}

void Macros::expand_condition(Lexemes& text) {
    engine_->expand(text, /*is_condition=*/true);
}

}  // namespace rondo::language::preprocessor

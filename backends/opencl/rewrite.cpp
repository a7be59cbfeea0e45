#include "backends/opencl/rewrite.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "backends/opencl/edited_source.hpp"
#include "embedded_files.hpp"
#include "language/parser/types.hpp"

namespace rondo::backend::opencl {
namespace {

using language::FunctionOutline;
using language::TokenKind;
using language::TokenSpan;

// Calls of these work-item functions are renamed to their `__rondo_` versions in opencl_prelude.cl. Those in the first
// list also get the piece: the part of the whole range that this native launch runs.
constexpr std::array<std::string_view, 7> range_functions = {
    "get_work_dim",   "get_global_id",     "get_group_id",        "get_global_size",
    "get_num_groups", "get_global_offset", "get_global_linear_id"};
constexpr std::array<std::string_view, 4> local_range_functions = {"get_local_id", "get_local_size",
                                                                   "get_enqueued_local_size", "get_local_linear_id"};

template <class Words>
bool is_one_of(std::string_view word, const Words& words) {
    return std::ranges::find(words, word) != words.end();
}

bool takes_offset(const Parameter& parameter) {
    return parameter.kind == ParameterKind::global_pointer || parameter.kind == ParameterKind::constant_pointer;
}

std::size_t offset_count(const Signature& kernel) {
    return std::ranges::count_if(kernel.parameters, takes_offset);
}

/// The type of a kernel's hidden argument.
std::string hidden_type(std::size_t offsets) {
    return fmt::format("__rondo_hidden{}", offsets);
}

/// Whether to `#undef` this name, in case the driver has a macro that would replace it. The source is already
/// preprocessed, so the name is a variable or the like. Most lower-case names are left alone, since drivers define
/// built-in functions as macros.
bool must_not_be_macro(std::string_view name) {
    constexpr std::array<std::string_view, 6> left_to_driver = {"INFINITY", "NAN",       "HUGE_VALF",
                                                                "HUGE_VAL", "FP_ILOGB0", "FP_ILOGBNAN"};
    constexpr std::array<std::string_view, 4> lower_case = {"linux", "unix", "i386", "kernel_exec"};
    if (name.starts_with('_') || name.starts_with("CLK_") || name.starts_with("ATOMIC_")) return false;
    if (name.starts_with("cl_khr_") || is_one_of(name, lower_case)) return true;
    return !is_one_of(name, left_to_driver) && std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; });
}

/// A name followed by a list in parentheses, in a function's body: a call, or a local prototype.
struct CallSite {
    std::size_t name = 0;
    TokenSpan arguments;
    bool is_prototype = false;
};

bool spells_const(std::string_view word) {
    return word == "const" || word == "__const" || word == "__const__";
}

bool opens_bracket(std::string_view token) {
    return token == "(" || token == "[" || token == "{";
}

bool closes_bracket(std::string_view token) {
    return token == ")" || token == "]" || token == "}";
}

/// An open bracket in a function's body. `part` tracks the statement directly inside it, to tell calls from prototypes.
struct OpenBracket {
    enum class Part : std::uint8_t { start, declarators, initializer, other };
    std::size_t token = 0;
    Part part = Part::other;
};

class DriverRewriter {
public:
    DriverRewriter(const language::Source& source, const language::Outline& outline)
        : tokens_(source.tokens), functions_(outline.functions), edits_(source) {
        for (const Signature& kernel : outline.kernels) kernels_[kernel.name] = &kernel;
        find_type_names();
        for (const FunctionOutline& function : functions_) {
            calls_.push_back(function.body ? find_calls(*function.body) : std::vector<CallSite>());
            if (function.body) defined_.insert(text(function.name));
        }
        find_helpers_with_piece();
        find_typedefs();
    }

    std::string run() {
        for (std::size_t i = 0; i < functions_.size(); ++i) {
            const FunctionOutline& function = functions_[i];
            add_parameters(text(function.name), function.parameter_list);
            const Signature* kernel = kernel_named(text(function.name));
            if (kernel != nullptr && function.body) add_prologue(function, *kernel);
            for (const CallSite& call : calls_[i]) rewrite_call(call);
        }
        return std::string(embedded_files().at("kernels/backends/opencl_prelude.cl")) + hidden_types() + undefines() +
               edits_.print();
    }

private:
    using Part = OpenBracket::Part;

    std::string_view text(std::size_t token) const {
        return token < tokens_.size() && tokens_[token].kind != TokenKind::pragma ? tokens_[token].text
                                                                                  : std::string_view();
    }

    bool is_identifier(std::size_t token) const {
        return token < tokens_.size() && tokens_[token].kind == TokenKind::identifier;
    }

    const Signature* kernel_named(std::string_view name) const {
        const auto found = kernels_.find(name);
        return found == kernels_.end() ? nullptr : found->second;
    }

    // Reading

    /// Collects the identifiers of every typedef, except those in brackets. They include the names that it defines.
    void find_type_names() {
        std::optional<std::size_t> depth;  // Within a typedef.
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (text(i) == "typedef") depth = 0;
            if (!depth) continue;
            if (opens_bracket(text(i))) ++*depth;
            if (closes_bracket(text(i))) --*depth;
            if (*depth != 0) continue;
            if (is_identifier(i)) type_names_.insert(text(i));
            if (text(i) == ";") depth.reset();
        }
    }

    bool starts_declaration(std::size_t token) const {
        constexpr auto before_expression = std::to_array<std::string_view>(
            {"return", "else", "do", "case", "sizeof", "vec_step", "_Alignof", "__alignof", "__alignof__"});
        constexpr auto type_words = std::to_array<std::string_view>(
            {"signed", "unsigned", "struct", "union", "enum", "__typeof", "__typeof__"});
        const std::string_view word = text(token);
        if (!is_identifier(token) || is_one_of(word, before_expression)) return false;
        if (is_identifier(token + 1) || is_one_of(word, type_words)) return true;
        return text(token + 1) == "*" && (type_names_.contains(word) || language::standard_type(word));
    }

    /// Which part of a statement `token` belongs to, given the part that `bracket` had reached before it.
    Part part_after(const OpenBracket& bracket, std::size_t token) const {
        const std::string_view word = text(token);
        if (word == ";") return text(bracket.token) == "{" ? Part::start : Part::other;
        switch (bracket.part) {
            case Part::start:
                if (word.empty() || word == "__extension__" || word.starts_with("__attribute") ||
                    text(token - 1).starts_with("__attribute")) {
                    return Part::start;
                }
                return starts_declaration(token) ? Part::declarators : Part::other;
            case Part::declarators:
                return word == "=" ? Part::initializer : Part::declarators;
            case Part::initializer:
                if (word == "?") return Part::other;  // A comma may now be an operator.
                return word == "," ? Part::declarators : Part::initializer;
            default:
                return Part::other;
        }
    }

    std::vector<CallSite> find_calls(TokenSpan body) const {
        std::vector<CallSite> calls;
        std::vector<OpenBracket> open = {{body.begin - 1, Part::start}};
        for (std::size_t i = body.begin; i < body.end; ++i) {
            open.back().part = part_after(open.back(), i);
            if (opens_bracket(text(i))) open.push_back({i, text(i) == "{" ? Part::start : Part::other});
            if (!closes_bracket(text(i)) || open.size() == 1) continue;
            const std::size_t opening = open.back().token;
            open.pop_back();
            OpenBracket& outer = open.back();
            if (text(i) == "}" && outer.part == Part::other && text(outer.token) == "{") outer.part = Part::start;
            if (text(i) == ")" && is_identifier(opening - 1)) {
                calls.push_back({opening - 1, {opening + 1, i}, outer.part == Part::declarators});
            }
        }
        return calls;
    }

    /// Finds the helper functions that need the piece as a parameter: those that call one of `range_functions`, a
    /// kernel, or another such helper.
    void find_helpers_with_piece() {
        std::multimap<std::string_view, std::string_view> callers;
        for (std::size_t i = 0; i < functions_.size(); ++i) {
            for (const CallSite& call : calls_[i]) callers.emplace(text(call.name), text(functions_[i].name));
        }
        std::vector<std::string_view> needy;
        needy.reserve(kernels_.size() + range_functions.size());
        for (const auto& [name, kernel] : kernels_) needy.push_back(name);
        for (const std::string_view name : range_functions) {
            if (!defined_.contains(name)) needy.push_back(name);
        }
        while (!needy.empty()) {
            auto [call, end] = callers.equal_range(needy.back());
            needy.pop_back();
            for (; call != end; ++call) {
                const std::string_view caller = call->second;
                if (!kernels_.contains(caller) && helpers_with_piece_.insert(caller).second) needy.push_back(caller);
            }
        }
    }

    /// Records where each top-level typedef is declared, for `make_assignable`. Array typedefs are left out.
    void find_typedefs() {
        std::size_t depth = 0;
        std::size_t declaration = 0;
        bool in_typedef = false;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (text(i) == "{") ++depth;
            if (text(i) == "}" && depth > 0) --depth;
            if (depth > 0) continue;
            if (text(i) == ";" || (text(i) == "}" && !in_typedef)) {
                declaration = i + 1;
                in_typedef = false;
            } else if (text(i) == "typedef") {
                in_typedef = true;
            } else if (in_typedef && is_identifier(i) &&
                       (text(i + 1) == ";" || text(i + 1) == "," || text(i + 1) == ")" ||
                        text(i + 1) == "__attribute__")) {
                typedefs_.emplace(text(i), TokenSpan{declaration, i});
            }
        }
    }

    // Editing

    void append_to_list(TokenSpan list, std::string_view item) {
        const bool is_void = list.end == list.begin + 1 && text(list.begin) == "void";
        if (is_void) edits_.remove(list.begin);
        edits_.insert_before(list.end, fmt::format("{}{}", is_void || list.begin == list.end ? "" : ", ", item));
    }

    void add_parameters(std::string_view function, TokenSpan list) {
        if (const Signature* kernel = kernel_named(function)) {
            append_to_list(list, hidden_type(offset_count(*kernel)) + " __rondo_hidden");
        } else if (helpers_with_piece_.contains(function)) {
            append_to_list(list, "const __rondo_range_piece* __rondo_piece");
        }
    }

    void rewrite_call(const CallSite& call) {
        const std::string_view name = text(call.name);
        if (call.is_prototype) {
            add_parameters(name, call.arguments);
        } else if (const Signature* kernel = kernel_named(name)) {
            const std::size_t offsets = offset_count(*kernel);
            append_to_list(call.arguments,
                           fmt::format("({}){{*__rondo_piece{}}}", hidden_type(offsets), offsets != 0 ? ", {0}" : ""));
        } else if (helpers_with_piece_.contains(name)) {
            append_to_list(call.arguments, "__rondo_piece");
        } else if (!defined_.contains(name) &&
                   (is_one_of(name, range_functions) || is_one_of(name, local_range_functions))) {
            edits_.remove(call.name);
            edits_.insert_before(call.name, fmt::format("__rondo_{}", name));
            if (is_one_of(name, range_functions)) append_to_list(call.arguments, "__rondo_piece");
        }
    }

    /// Starts a kernel's body with code that returns from padding work-items, and adds each buffer's offset to its
    /// pointer. It changes the parameters themselves, not copies, so that a `restrict` on one still counts.
    void add_prologue(const FunctionOutline& function, const Signature& kernel) {
        std::string prologue = "const __rondo_range_piece* const __rondo_piece = &__rondo_hidden.piece;";
        if (!kernel.uses_groups) prologue += " if (__rondo_is_padding(__rondo_piece)) return;";
        std::size_t offsets = 0;
        for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
            const language::ParameterOutline& parameter = function.parameters.at(i);
            if (!takes_offset(kernel.parameters[i])) continue;
            const std::size_t offset = offsets++;
            if (!parameter.name) continue;
            make_assignable({parameter.tokens.begin, *parameter.name});
            const bool global = kernel.parameters[i].kind == ParameterKind::global_pointer;
            prologue += fmt::format(" {0} = ({1} void*)(({1} char*){0} + __rondo_hidden.offsets[{2}]);",
                                    text(*parameter.name), global ? "__global" : "__constant", offset);
        }
        // These pragmas count only at the very start of a block, so the prologue goes after them.
        const auto opens_block = [](const language::Token& token) {
            return token.kind == TokenKind::pragma &&
                   (token.text.starts_with("OPENCL ") || token.text.starts_with("STDC ") ||
                    token.text.starts_with("clang fp "));
        };
        std::size_t start = function.body.value_or(TokenSpan()).begin;
        while (opens_block(tokens_[start])) ++start;
        edits_.insert_before(start, prologue);
    }

    /// Removes each `const` that applies to a pointer itself. `declaration` ends at the pointer's name.
    void make_assignable(TokenSpan declaration) {
        if (text(declaration.end + 1) == "[") {
            // An array parameter is a pointer with the qualifiers in its brackets.
            for (std::size_t i = declaration.end + 2; is_identifier(i); ++i) {
                if (spells_const(text(i))) edits_.remove(i);
            }
            return;
        }
        for (std::optional<TokenSpan> next = declaration; next;) {
            const TokenSpan span = *std::exchange(next, std::nullopt);
            for (std::size_t i = span.end; i-- > span.begin;) {
                if (text(i) == "*") return;
                if (spells_const(text(i))) edits_.remove(i);
                const auto type = typedefs_.find(text(i));
                if (type != typedefs_.end() && type->second.end < span.begin) next = type->second;
            }
        }
    }

    std::string hidden_types() const {
        std::set<std::size_t> counts;
        for (const auto& [name, kernel] : kernels_) counts.insert(offset_count(*kernel));
        std::string lines;
        for (const std::size_t count : counts) {
            lines += fmt::format("typedef struct {{ __rondo_range_piece piece; {} }} {};\n",
                                 count != 0 ? fmt::format("ulong offsets[{}];", count) : "", hidden_type(count));
        }
        return lines;
    }

    std::string undefines() const {
        std::set<std::string_view> names;
        // The host looks kernels up by name, so no macro of the driver's may rename one.
        for (const auto& [name, kernel] : kernels_) names.insert(name);
        for (const language::Token& token : tokens_) {
            if (token.kind == TokenKind::identifier && must_not_be_macro(token.text)) names.insert(token.text);
        }
        std::string lines;
        for (const std::string_view name : names) lines += fmt::format("#undef {}\n", name);
        return lines;
    }

    const std::vector<language::Token>& tokens_;
    const std::vector<FunctionOutline>& functions_;
    EditedSource edits_;
    std::vector<std::vector<CallSite>> calls_;  ///< For each of `functions_`, in the same order.
    std::map<std::string_view, const Signature*> kernels_;
    std::set<std::string_view> defined_;
    std::set<std::string_view> type_names_;
    std::set<std::string_view> helpers_with_piece_;
    std::map<std::string_view, TokenSpan> typedefs_;  ///< From the start of the declaration to the name.
};

}  // namespace

std::string rewrite(const language::Source& source, const language::Outline& outline) {
    check_limits(source);
    return DriverRewriter(source, outline).run();
}

}  // namespace rondo::backend::opencl

// OpenCL's printf on CUDA's, which knows no vectors and no `hh`, and takes a limited number of arguments.

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "backends/cuda/translate/builtins.hpp"
#include "backends/cuda/translate/spelling.hpp"

namespace rondo::backend::cuda {

using language::Expression;
using language::ExpressionKind;
using language::Scalar;
using language::Type;
using language::TypeKind;

namespace {

constexpr std::size_t max_printf_arguments = 32;

/// The text that `pointer` points to, if it is a literal or a constant array.
std::optional<std::string> known_text(const Expression& pointer) {
    if (pointer.is(ExpressionKind::convert)) return known_text(pointer.operand());
    if (!pointer.is(ExpressionKind::decay)) return std::nullopt;
    const Expression& array = pointer.operand();
    std::string text = array.text;
    if (array.type.element->size() != 1 || array.type.element->is_aggregate()) return std::nullopt;
    if (array.is(ExpressionKind::variable) && array.variable->initializer != nullptr) {
        for (const Expression* element : array.variable->initializer->operands) {
            if (element == nullptr || element->values.empty()) break;
            text += static_cast<char>(element->values[0]);
        }
    } else if (!array.is(ExpressionKind::string)) {
        return std::nullopt;
    }
    return text.substr(0, text.find('\0'));
}

/// One `%` and what follows it.
struct Directive {
    std::string_view layout;  ///< Flags, width and precision.
    std::string_view lanes;
    std::string_view length;
    char conversion = '\0';
};

std::string_view take_run(std::string_view& text, std::string_view characters) {
    const std::string_view run = text.substr(0, text.find_first_not_of(characters));
    text.remove_prefix(run.size());
    return run;
}

Directive take_directive(std::string_view& text) {
    Directive directive{.layout = take_run(text, "-+ #0123456789.")};
    if (!take_run(text, "v").empty()) directive.lanes = take_run(text, "0123456789");
    directive.length = take_run(text, "hlz");
    if (!text.empty()) {
        directive.conversion = text.front();
        text.remove_prefix(1);
    }
    return directive;
}

/// Gathers the native calls that print one format.
class PrintCalls {
public:
    PrintCalls(Module& module, language::Location where) : module_(module), where_(where) {}

    void add_text(std::string_view text) { format_ += text; }

    void add_directive(const Directive& directive, const Value& argument) {
        const bool lanes_agree =
            directive.lanes == (argument.type.is_vector() ? fmt::to_string(argument.type.lanes) : "");
        if (!lanes_agree) refuse(directive, argument);
        for (std::size_t lane = 0; lane < argument.type.lanes; ++lane) {
            if (lane > 0) format_ += ',';
            add_scalar(directive, argument.type.is_vector() ? lane_of(argument, lane) : argument);
        }
    }

    std::string finish() {
        flush();
        return fmt::format("bool failed = false; {}return failed ? -1 : 0;", calls_);
    }

private:
    void add_scalar(const Directive& directive, Value value) {
        const auto is_one_of = [&](std::string_view letters) {
            return letters.find(directive.conversion) != std::string_view::npos;
        };
        std::string_view length;
        if (is_one_of("aAeEfFgG") && value.type.is(TypeKind::number)) {
            value = module_.convert(value, Type::number(Scalar::float64));
        } else if (is_one_of("c") && value.type.is_integer()) {
            value = module_.convert(value, Type::number(Scalar::int32));
        } else if (is_one_of("diouxX")) {
            const auto of_size = is_one_of("di") ? language::signed_of_size : language::unsigned_of_size;
            value = module_.convert(value, Type::number(of_size(printed_size(directive, value.type))));
            value = module_.convert(value, Type::number(of_size(sizeof(std::uint64_t))));
            length = "ll";
        } else if (!is_one_of("sp") || !value.type.is(TypeKind::pointer)) {
            refuse(directive, value);
        }
        if (arguments_.size() == max_printf_arguments) flush();
        format_ += fmt::format("%{}{}{}", directive.layout, length, directive.conversion);
        arguments_.push_back(value);
    }

    static std::size_t printed_size(const Directive& directive, const Type& type) {
        if (directive.length == "hh") return 1;
        if (directive.length == "h") return 2;
        if (directive.length.empty()) return directive.lanes.empty() ? 4 : type.size();
        return directive.length == "hl" ? 4 : 8;
    }

    void flush() {
        calls_ += fmt::format("failed |= printf({}{}{}) < 0; ", string_literal(format_), arguments_.empty() ? "" : ", ",
                              joined(arguments_));
        format_.clear();
        arguments_.clear();
    }

    [[noreturn]] void refuse(const Directive& directive, const Value& argument) const {
        module_.source().fail(
            where_, fmt::format("'printf' cannot print '{}' with '%{}{}{}{}{}'", spelling(argument.type),
                                directive.layout, directive.lanes.empty() ? "" : "v", directive.lanes, directive.length,
                                std::string(directive.conversion != '\0' ? 1 : 0, directive.conversion)));
    }

    Module& module_;
    language::Location where_;
    std::string format_;
    Values arguments_;
    std::string calls_;
};

std::string print_known_format(Module& module, language::Location where, std::string_view format, const Values& given) {
    PrintCalls calls(module, where);
    std::size_t next = 1;
    while (true) {
        const std::size_t percent = format.find('%');
        calls.add_text(format.substr(0, percent));
        if (percent == std::string_view::npos) return calls.finish();
        format.remove_prefix(percent + 1);
        const Directive directive = take_directive(format);
        if (directive.conversion == '%') {
            calls.add_text("%%");
        } else if (next < given.size()) {
            calls.add_directive(directive, given[next++]);
        } else {
            module.source().fail(where, "the format of 'printf' needs more arguments than it is given");
        }
    }
}

std::string print_unknown_format(Module& module, language::Location where, Values given) {
    if (given.size() > max_printf_arguments + 1 ||
        std::ranges::any_of(given, [](const Value& value) { return value.type.is_vector(); })) {
        module.source().fail(where,
                             fmt::format("to print a vector or more than {} values, 'printf' needs a literal format",
                                         max_printf_arguments));
    }
    for (Value& value : given) {
        if (value.type.holds_floats()) value = module.convert(value, Type::number(Scalar::float64));
    }
    return fmt::format("return printf((const char*){}) < 0 ? -1 : 0;", joined(given));
}

}  // namespace

Value call_printf(Module& module, const Expression& call, const Values& arguments) {
    const std::optional<std::string> format = known_text(call.operand(0));
    return module.through_helper(call.type, arguments, [&](const Values& given) {
        return format ? print_known_format(module, call.location, *format, given)
                      : print_unknown_format(module, call.location, given);
    });
}

}  // namespace rondo::backend::cuda

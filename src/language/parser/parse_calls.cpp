// Calls: of the source's functions, of the standard's, and of the `__builtin_` forms that compilers add.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "language/parser/arithmetic.hpp"
#include "language/parser/parser.hpp"

namespace rondo::language {
namespace {

struct NamedReal {
    std::string_view name;
    Scalar scalar;
    double value;
};

constexpr double infinite_real = std::numeric_limits<double>::infinity();
constexpr double undefined_real = std::numeric_limits<double>::quiet_NaN();
constexpr auto named_reals = std::to_array<NamedReal>({
    {"__builtin_inff", Scalar::float32, infinite_real},
    {"__builtin_inf", Scalar::float64, infinite_real},
    {"__builtin_huge_valf", Scalar::float32, infinite_real},
    {"__builtin_huge_val", Scalar::float64, infinite_real},
    {"__builtin_nanf", Scalar::float32, undefined_real},
    {"__builtin_nan", Scalar::float64, undefined_real},
});

std::string argument_types(const std::vector<const Expression*>& arguments) {
    std::vector<std::string> types;
    types.reserve(arguments.size());
    for (const Expression* argument : arguments) types.push_back(spelling(argument->type));
    return fmt::format("({})", fmt::join(types, ", "));
}

}  // namespace

Parser::Node Parser::parse_call(const Token& name) {
    const Symbol* symbol = find_symbol(name.text);
    if (symbol != nullptr && symbol->functions.empty()) {
        source_.fail(name.location, fmt::format("'{}' is not a function", name.text));
    }
    if (symbol == nullptr) {
        if (const Node special = accept_compiler_builtin(name)) return special;
    }
    std::vector<Node> arguments = parse_arguments();
    if (name.text == "printf") return call_printf(name, std::move(arguments));

    const auto [builtins, is_new] = builtins_.try_emplace(name.text);
    if (is_new) builtins->second = builtin_overloads(name.text);
    std::vector<const Overload*> candidates;
    if (symbol != nullptr) {
        for (const Function* function : symbol->functions) candidates.push_back(&overloads_[function->id]);
    }
    for (const Overload& overload : builtins->second) candidates.push_back(&overload);
    if (candidates.empty()) source_.fail(name.location, fmt::format("the function '{}' is not declared", name.text));
    if (candidates.size() == 1) return call_overload(name, *candidates[0], std::move(arguments));

    // A built-in function has only so many forms.
    const auto pay = [&](std::size_t comparisons) {
        if (symbol != nullptr) count_comparisons(arguments, comparisons);
    };
    std::vector<const Overload*> best = best_overloads(candidates, arguments, pay);
    const std::string given = best.size() == 1 ? "" : argument_types(arguments);
    if (best.size() > 1) {
        // Sources written for devices without `double` say `fmax(x, 0.0)`, where the constant is a float.
        for (Node& argument : arguments) {
            if (argument->is(ExpressionKind::constant) && same_type(argument->type, Type::number(Scalar::float64))) {
                argument = typing_.cast(argument, Type::number(Scalar::float32), name.location);
            }
        }
        best = best_overloads(candidates, arguments, pay);
    }
    if (best.empty()) source_.fail(name.location, fmt::format("no form of '{}' takes {}", name.text, given));
    if (best.size() > 1) {
        source_.fail(name.location,
                     fmt::format("the call of '{}' with {} is ambiguous; cast the arguments", name.text, given));
    }
    return call_overload(name, *best[0], std::move(arguments));
}

Parser::Node Parser::accept_compiler_builtin(const Token& name) {
    const std::string_view word = name.text;
    const Location where = name.location;
    const auto take_arguments = [&](std::size_t count) {
        std::vector<Node> arguments = parse_arguments();
        if (arguments.size() != count) source_.fail(where, fmt::format("'{}' takes {} argument(s)", word, count));
        return arguments;
    };

    if (word.starts_with("as_")) {
        const std::optional<Type> type = standard_type(word.substr(3));
        if (type && type->is(TypeKind::number) && type->scalar != Scalar::boolean) {
            return typing_.reinterpret(take_arguments(1)[0], *type, where);
        }
    }
    for (const NamedReal& real : named_reals) {
        if (word != real.name) continue;
        take_arguments(word.starts_with("__builtin_nan") ? 1 : 0);
        return typing_.constant(Type::number(real.scalar), where, {lane_from_real(real.value, real.scalar)});
    }
    if (word == "__builtin_expect") return typing_.cast(take_arguments(2)[0], Type::number(Scalar::int64), where);
    if (word == "__builtin_constant_p") {
        const Unevaluated unevaluated(*this);
        return typing_.integer(Scalar::int32, where, take_arguments(1)[0]->is(ExpressionKind::constant) ? 1 : 0);
    }
    if (word == "__builtin_assume" || word == "__builtin_unreachable") {
        const Unevaluated unevaluated(*this);
        take_arguments(word == "__builtin_assume" ? 1 : 0);
        return typing_.cast(typing_.integer(Scalar::int32, where, 0), Type{}, where);
    }
    return word == "__builtin_offsetof" ? parse_offsetof(where) : nullptr;
}

Parser::Node Parser::parse_offsetof(Location where) {
    tokens_.expect("(");
    const Node origin = typing_.constant(Type::pointer_to(parse_type_name()), where, {0});
    tokens_.expect(",");
    const Node member = parse_postfix(typing_.member(typing_.dereference(origin, where), expect_name().text, where));
    tokens_.expect(")");
    return typing_.cast(typing_.address(member, where), Type::number(Scalar::uint64), where);
}

Parser::Node Parser::call_overload(const Token& name, const Overload& overload, std::vector<Node> arguments) {
    if (arguments.size() != overload.parameters.size()) {
        source_.fail(name.location, fmt::format("'{}' takes {} argument(s), not {}", name.text,
                                                overload.parameters.size(), arguments.size()));
    }
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string purpose = fmt::format("as argument {} of '{}'", index + 1, name.text);
        arguments[index] = typing_.assigned(arguments[index], overload.parameters[index], purpose);
    }
    if (!overload.result.is_complete() && !overload.result.is(TypeKind::nothing)) {
        source_.fail(name.location, fmt::format("'{}' returns an incomplete type", name.text));
    }

    const ExpressionKind kind = overload.function != nullptr ? ExpressionKind::call : ExpressionKind::builtin;
    Expression* call = typing_.make(kind, overload.result, name.location, std::move(arguments));
    call->text = name.text;
    call->function = overload.function;
    call->has_effects = true;
    if (overload.function != nullptr && body_.function != nullptr && unevaluated_ == 0) {
        body_.function->calls.push_back(call);
    }
    return call;
}

Parser::Node Parser::call_printf(const Token& name, std::vector<Node> arguments) {
    if (arguments.empty()) source_.fail(name.location, "'printf' needs a format");
    const Type format = Type::pointer_to(Type::number(Scalar::int8).qualified({.space = AddressSpace::constant}));
    arguments[0] = typing_.assigned(arguments[0], format, "as the format of 'printf'");
    for (const Node argument : arguments) {
        if (!argument->type.is(TypeKind::number) && !argument->type.is(TypeKind::pointer)) {
            source_.fail(argument->location, fmt::format("'printf' cannot print '{}'", spelling(argument->type)));
        }
    }
    Expression* call =
        typing_.make(ExpressionKind::builtin, Type::number(Scalar::int32), name.location, std::move(arguments));
    call->text = name.text;
    call->has_effects = true;
    return call;
}

}  // namespace rondo::language

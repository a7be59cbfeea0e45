#include "language/parser/overloads.hpp"

#include <algorithm>
#include <functional>

#include "language/parser/typing.hpp"

namespace rondo::language {
namespace {

/// How well an argument suits a parameter, best first.
enum class Fit : std::uint8_t {
    exact,
    added_qualifier,
    promotion,
    conversion,
    widening,  ///< Of a scalar to a vector.
    doubtful,  ///< What compilers allow with a warning.
};

Fit pointer_fit(const Expression& argument, const Type& parameter) {
    if (Typing::is_null_pointer(argument)) return Fit::conversion;
    const Type& from = *argument.type.element;
    const Type& to = *parameter.element;
    if (!same_type(from, to)) {
        return from.is(TypeKind::nothing) || to.is(TypeKind::nothing) ? Fit::conversion : Fit::doubtful;
    }
    const bool same_qualifiers =
        from.qualifiers.is_const == to.qualifiers.is_const && from.qualifiers.is_volatile == to.qualifiers.is_volatile;
    return same_qualifiers ? Fit::exact : Fit::added_qualifier;
}

Fit fit_of(const Expression& argument, const Type& parameter) {
    const Type& from = argument.type;
    if (parameter.is(TypeKind::pointer)) return pointer_fit(argument, parameter);
    if (same_type(from, parameter)) return Fit::exact;
    if (!parameter.is(TypeKind::number)) return Fit::conversion;
    if (parameter.is_vector()) return Fit::widening;
    const bool promotes = (from.scalar < Scalar::int32 && parameter.scalar == Scalar::int32) ||
                          (is_floating(from.scalar) && parameter.scalar > from.scalar);
    return promotes ? Fit::promotion : Fit::conversion;
}

struct RankedOverload {
    const Overload* overload;
    std::vector<Fit> fits;

    bool is_doubtful() const { return std::ranges::find(fits, Fit::doubtful) != fits.end(); }

    bool beats(const RankedOverload& other) const {
        if (is_doubtful() != other.is_doubtful()) return other.is_doubtful();
        // The source's own function hides a built-in one that fits no better.
        if (fits == other.fits) return overload->function != nullptr && other.overload->function == nullptr;
        return std::ranges::equal(fits, other.fits, std::less_equal());
    }
};

}  // namespace

std::vector<const Overload*> best_overloads(const std::vector<const Overload*>& candidates,
                                            const std::vector<const Expression*>& arguments,
                                            const std::function<void(std::size_t)>& pay) {
    pay(candidates.size());
    const auto accepts = [](const Expression* argument, const Type& type) {
        // Unlike an assignment, a choice between overloads does not mix pointers and integers.
        const bool mixes = argument->type.is(TypeKind::pointer) != type.is(TypeKind::pointer) &&
                           !(argument->type.is_integer() && Typing::is_null_pointer(*argument));
        return !mixes && Typing::is_assignable(*argument, type);
    };
    // Most calls pass exactly the numbers that one form takes, and nothing beats that.
    const auto is_exact = [](const Expression* argument, const Type& type) {
        return type.is(TypeKind::number) && same_type(argument->type, type);
    };
    for (const Overload* candidate : candidates) {
        if (std::ranges::equal(arguments, candidate->parameters, is_exact)) return {candidate};
    }

    std::vector<RankedOverload> best;
    RankedOverload ranked{nullptr, std::vector<Fit>(arguments.size())};
    for (const Overload* candidate : candidates) {
        if (!std::ranges::equal(arguments, candidate->parameters, accepts)) continue;
        ranked.overload = candidate;
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            ranked.fits[index] = fit_of(*arguments[index], candidate->parameters[index]);
        }
        pay(2 * best.size());
        if (std::ranges::any_of(best, [&](const RankedOverload& other) { return other.beats(ranked); })) continue;
        std::erase_if(best, [&](const RankedOverload& other) { return ranked.beats(other); });
        best.push_back(ranked);
    }
    std::vector<const Overload*> overloads;
    overloads.reserve(best.size());
    for (const RankedOverload& winner : best) overloads.push_back(winner.overload);
    return overloads;
}

}  // namespace rondo::language

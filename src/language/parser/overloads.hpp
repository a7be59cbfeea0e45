#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <vector>

#include "language/parser/syntax.hpp"
#include "language/parser/types.hpp"

namespace rondo::language {

/// One of the functions that a name may stand for.
struct Overload {
    Type result;
    std::vector<Type> parameters;
    const Function* function = nullptr;  ///< Null for a built-in one.
};

/// The overloads of the built-in function `name`; none if there is no such function. `printf` and the `as_` forms
/// are not among them.
std::vector<Overload> builtin_overloads(std::string_view name);

/// The candidates that accept `arguments` and that no other accepts better. More than one means an ambiguous call.
/// The source's own functions come first in `candidates`. `pay` is told how many lists of parameters are about
/// to be compared, and may throw.
std::vector<const Overload*> best_overloads(const std::vector<const Overload*>& candidates,
                                            const std::vector<const Expression*>& arguments,
                                            const std::function<void(std::size_t)>& pay);

}  // namespace rondo::language

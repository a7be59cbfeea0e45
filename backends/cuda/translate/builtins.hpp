#pragma once

#include <string_view>

#include "backends/cuda/translate/module.hpp"
#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

/// Whether a call of the built-in function `name` uses the variable `item` of the function that it is in.
bool builtin_needs_work_item(std::string_view name);

/// Whether `name` orders memory between work-items.
bool builtin_synchronizes(std::string_view name);

/// A call of a built-in function, on the values of its arguments.
Value call_builtin(Module& module, const language::Expression& call, Values arguments);

/// The same for `printf`.
///
/// @throws CompileError if the format and the arguments do not agree.
Value call_printf(Module& module, const language::Expression& call, const Values& arguments);

}  // namespace rondo::backend::cuda

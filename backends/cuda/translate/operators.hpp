#pragma once

#include "backends/cuda/translate/module.hpp"
#include "language/parser/syntax.hpp"

namespace rondo::backend::cuda {

/// A unary or binary operation of OpenCL C, on the values of its operands.
Value apply_operator(Module& module, const language::Expression& operation, const Values& operands);

}  // namespace rondo::backend::cuda

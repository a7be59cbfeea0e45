#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "language/source.hpp"
#include "rondo/signature.hpp"

namespace rondo::language {

/// Tokens [begin, end) of a Source.
struct TokenSpan {
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct ParameterOutline {
    TokenSpan tokens;                 ///< The whole declaration, without the comma.
    std::optional<std::size_t> name;  ///< A prototype may leave it out.
};

/// Where one prototype or definition of a function lies.
struct FunctionOutline {
    std::size_t name = 0;
    TokenSpan parameter_list;                  ///< Between the parentheses.
    std::vector<ParameterOutline> parameters;  ///< None for `(void)`.
    std::optional<TokenSpan> body;             ///< Between the braces.
};

/// The top level of a source.
struct Outline {
    std::vector<FunctionOutline> functions;  ///< In source order.
    std::vector<Signature> kernels;          ///< The kernels that have a body, in source order.
};

/// Reads the declarations at the top level. Function bodies are only scanned, so they may hold whatever a device's own
/// compiler accepts.
///
/// @throws CompileError for a declaration that cannot be read, or a kernel parameter that OpenCL C forbids.
Outline read_outline(const Source& source);

/// Holds function bodies to the parser's limits too, up to the first thing that only a device's compiler may know.
/// Drivers overflow their stack on a long enough expression.
///
/// @throws CompileError for a source past a limit.
void check_limits(const Source& source);

}  // namespace rondo::language

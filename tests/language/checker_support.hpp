#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

#include "backends/cuda/translate/translate.hpp"
#include "rondo/error.hpp"

namespace rondo::test {

/// The message that translating is refused with; empty if it is not.
inline std::string checker_error(const language::Source& source) {
    try {
        backend::cuda::translate(source);
    } catch (const CompileError& error) {
        return error.what();
    }
    return {};
}

inline std::string checker_error(std::string_view text) {
    return checker_error(language::preprocess(text, {}, backend::cuda::feature_macros(90)));
}

/// Puts `statements` on line 3 of a kernel.
inline std::string statement_error(std::string_view statements) {
    return checker_error(
        fmt::format("int helper(int x) {{ return x; }} int absent(void);\n"
                    "kernel void f(global int* g, const global int* r, constant int* c, local int* l, image2d_t image, "
                    "float4 v) {{\n"
                    "{}\n}}",
                    statements));
}

}  // namespace rondo::test

#pragma once

// NVRTC, opened at run time. It needs no driver and no device.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "backends/cuda/target.hpp"
#include "language/source.hpp"

namespace rondo::backend::cuda {

struct Compiler {
    int version = 0;  ///< 13000 for 13.0.
    std::vector<int> architectures;
    std::filesystem::path folder;  ///< Of its library.
    std::string problem;           ///< Why it cannot be used; empty if it can.
};

const Compiler& compiler();

/// A CUBIN for exactly this architecture. @throws Unsupported if NVRTC is missing, or does not know it.
Target exact_target(int architecture);

struct CompileRequest {
    std::string text;
    std::string name;
    std::vector<std::string> options;
    std::map<std::string, std::string> headers;
    std::vector<std::string> name_expressions;
};

struct Code {
    std::string binary;                          ///< A CUBIN, or PTX.
    std::map<std::string, std::string> symbols;  ///< By name expression.
};

/// @throws CompileError with NVRTC's log.
Code compile_cuda(const CompileRequest& request, Target target);

/// Translates and compiles.
std::string compile_opencl_c(const language::Source& source, Target target);

}  // namespace rondo::backend::cuda

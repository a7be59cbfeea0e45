#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "rondo/build_options.hpp"
#include "rondo/export.hpp"
#include "rondo/signature.hpp"

namespace rondo {

/// Compiles OpenCL C for a CUDA architecture (90 for sm_90) and gives its kernels. It needs NVRTC, but no device.
///
/// @throws CompileError, citing the user's file and line.
/// @throws Unsupported without NVRTC, or for an architecture that it does not know.
RONDO_API std::vector<Signature> check(std::string_view source, const BuildOptions& options = {},
                                       int architecture = 90);

RONDO_API std::vector<Signature> check_file(const std::filesystem::path& path, const BuildOptions& options = {},
                                            int architecture = 90);

}  // namespace rondo

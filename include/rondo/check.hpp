#pragma once

#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "rondo/build_options.hpp"
#include "rondo/export.hpp"
#include "rondo/signature.hpp"

namespace rondo {

/// Compiles OpenCL C for a CUDA architecture (90 for sm_90, the present default) and gives its kernels. It needs
/// NVRTC, but no device.
///
/// @throws CompileError, citing the user's file and line.
/// @throws Unsupported without NVRTC, or for an architecture that it does not know.
RONDO_API std::vector<Signature> check(std::string_view source, const BuildOptions& options = {},
                                       std::optional<int> architecture = {});

RONDO_API std::vector<Signature> check_file(const std::filesystem::path& path, const BuildOptions& options = {},
                                            std::optional<int> architecture = {});

}  // namespace rondo

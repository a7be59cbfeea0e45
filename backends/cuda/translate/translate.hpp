#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/preprocess.hpp"
#include "language/source.hpp"

namespace rondo::backend::cuda {

struct Translation {
    std::string text;                  ///< CUDA C++ that includes nothing.
    std::vector<std::string> options;  ///< For NVRTC, apart from the architecture.
    bool may_use_images = false;
};

/// The feature macros of OpenCL C on a CUDA device of `architecture` (90 for sm_90).
language::FeatureMacros feature_macros(int architecture);

/// Translates OpenCL C. Each kernel becomes an `extern "C"` entry point that takes, for each parameter in order:
/// a device pointer for a `global` or `constant` pointer; a 32-bit byte offset into dynamic shared memory for a `local`
/// one; a CudaImage for an image; 32 sampler bits for a sampler; else the value in OpenCL's layout. A RangePiece
/// follows.
///
/// @throws CompileError for what is not valid OpenCL C, or cannot be translated.
Translation translate(const language::Source& source);

/// The symbol of the entry point for `kernel`.
std::string entry_name(std::string_view kernel);

}  // namespace rondo::backend::cuda

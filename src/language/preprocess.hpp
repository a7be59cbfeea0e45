#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "language/source.hpp"
#include "rondo/build_options.hpp"

namespace rondo::language {

/// The macros that describe one device: its extensions, `__OPENCL_VERSION__`, `__IMAGE_SUPPORT__`, `RONDO_...`.
using FeatureMacros = std::map<std::string, std::string>;

/// Preprocesses `text`, which errors call `options.name`. The macros that OpenCL C gives every program (`INT_MAX`,
/// `M_PI_F`, `CLK_...`, `NULL`) work in `#if`, and none of the constants among them needs a header afterwards.
/// `<rondo/...>` names the embedded `kernels/include/rondo/`. Thread-safe.
///
/// @throws CompileError for a fault in the text, InvalidArgument for one in the options.
Source preprocess(std::string_view text, const BuildOptions& options, const FeatureMacros& features);

/// The same for a file, which errors call by its path.
///
/// @throws InvalidArgument also if the file cannot be read.
Source preprocess_file(const std::filesystem::path& path, const BuildOptions& options, const FeatureMacros& features);

}  // namespace rondo::language

#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rondo::language::preprocessor {

/// One `-D` or, without a value, one `-U`.
struct MacroFlag {
    std::string name;
    std::optional<std::string> value;
};

/// OpenCL's option string, taken apart.
struct Flags {
    std::vector<MacroFlag> macros;  ///< In order, with those that `-cl-...` flags imply.
    std::vector<std::filesystem::path> include_paths;
    std::vector<std::string> for_compiler;
};

/// @throws InvalidArgument for an unknown option, a missing value or an open quote.
Flags parse_flags(std::string_view text);

}  // namespace rondo::language::preprocessor

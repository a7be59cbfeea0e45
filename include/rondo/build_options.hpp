#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace rondo {

/// How a kernel source is built.
struct BuildOptions {
    /// Macros, by name: `{{"RADIUS", "3"}, {"SQUARE(x)", "((x) * (x))"}}`.
    std::map<std::string, std::string> defines;
    /// Folders for `#include`. A quoted include is looked for beside its file first.
    std::vector<std::filesystem::path> include_paths;
    /// Headers held in memory, by the name that includes them. They come before `include_paths`.
    std::map<std::string, std::string> headers;
    /// OpenCL's usual option string: `-D`, `-I`, `-cl-...`, `-w`, `-Werror`. Quotes group words.
    std::string flags;
    /// What errors call a source that was given as text.
    std::string name = "<source>";
    /// Lets the kernels compile side by side on other threads, where the device's compiler can. The Program is then
    /// made at once, and `Program::kernel` waits for one kernel and throws its CompileError.
    bool in_background = false;
};

}  // namespace rondo

// Usage: stage_table PAGE. Fails unless the page has the table that `stages()` gives, and then prints that table.

#include <fmt/format.h>

#include <fstream>
#include <iterator>
#include <rondo/video/stage_info.hpp>
#include <string>

int main(int argc, char** argv) {
    std::string table = "| stage | option | default | meaning |\n|---|---|---|---|\n";
    for (const rondo::video::StageInfo& stage : rondo::video::stages()) {
        table += fmt::format("| **`{}`** | | | {} |\n", stage.name, stage.help);
        for (const auto& [name, value, help] : stage.options)
            table += fmt::format("| | `{}` | {} | {} |\n", name, value.empty() ? "needed" : fmt::format("`{}`", value),
                                 help);
    }
    std::ifstream page(argc == 2 ? argv[1] : "");
    if (std::string(std::istreambuf_iterator<char>(page), {}).find(table) != std::string::npos) return 0;
    fmt::print("{}", table);
    return 1;
}

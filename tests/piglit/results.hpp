#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace rondo::piglit {

struct Result {
    std::string status;  ///< "pass", "fail", "skip", "crash" or "timeout".
    std::string detail;  ///< Why it did not pass: one line.
    std::string name;    ///< Of the case.

    bool passed() const { return status == "pass"; }
};

/// By file and by the case's place in it.
using Results = std::map<std::pair<std::string, std::size_t>, Result>;

/// `text` with no tabs or line breaks, and cut short if it is long.
std::string one_line(std::string text);

/// A line of a results file: file, case number, status, name and detail, with tabs between them.
std::string format_result(const Results::value_type& entry);

Results read_results(const std::filesystem::path& path);

/// The files in which some case did not pass.
std::vector<std::string> files_with_problems(const Results& results);

/// "3 pass, 1 skip".
std::string summarise(const Results& results);

/// Lists the cases that pass in some reference but not in `results`, then the other failures, and gives the number of
/// the former.
std::size_t print_comparison(const Results& results, const std::vector<Results>& references);

}  // namespace rondo::piglit

#include "results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "test_file.hpp"

namespace rondo::piglit {

std::string one_line(std::string text) {
    constexpr std::size_t longest = 400;
    std::ranges::replace_if(text, [](char c) { return c == '\t' || c == '\n' || c == '\r'; }, ' ');
    return text.substr(0, longest);
}

std::string format_result(const Results::value_type& entry) {
    const auto& [place, result] = entry;
    return fmt::format("{}\t{}\t{}\t{}\t{}\n", place.first, place.second, result.status, one_line(result.name),
                       result.detail);
}

Results read_results(const std::filesystem::path& path) {
    Results results;
    std::istringstream lines(read_text(path));
    for (std::string line; std::getline(lines, line);) {
        std::istringstream fields(line);
        std::string file;
        std::size_t number = 0;
        Result result;
        std::getline(fields, file, '\t');
        if (!(fields >> number >> result.status)) {
            throw std::runtime_error(fmt::format("{}: `{:.60}` is not a result", path.string(), line));
        }
        std::getline(fields.ignore(), result.name, '\t');
        std::getline(fields, result.detail);
        results[{file, number}] = result;
    }
    return results;
}

std::vector<std::string> files_with_problems(const Results& results) {
    std::set<std::string> files;
    for (const auto& [place, result] : results) {
        if (!result.passed()) files.insert(place.first);
    }
    return {files.begin(), files.end()};
}

std::string summarise(const Results& results) {
    std::map<std::string, std::size_t> counts;
    for (const auto& [place, result] : results) ++counts[result.status];
    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, status));
    return fmt::format("{} cases: {}", results.size(), fmt::join(parts, ", "));
}

std::size_t print_comparison(const Results& results, const std::vector<Results>& references) {
    Results passing;
    for (const Results& reference : references) {
        std::ranges::copy_if(reference, std::inserter(passing, passing.end()),
                             [](const auto& entry) { return entry.second.passed(); });
    }
    std::size_t lost = 0;
    for (const auto& [place, reference] : passing) {
        const auto found = results.find(place);
        if (found != results.end() && found->second.passed()) continue;
        const Result result = found != results.end() ? found->second : Result{"not run", "", reference.name};
        fmt::print("passes only in a reference: {}", format_result({place, result}));
        ++lost;
    }
    for (const auto& entry : results) {
        if (entry.second.passed() || entry.second.status == "skip" || passing.contains(entry.first)) continue;
        fmt::print("passes nowhere: {}", format_result(entry));
    }
    if (!passing.empty()) {
        const std::size_t kept = passing.size() - lost;
        fmt::print("{} of the {} cases that pass in a reference pass here ({:.2f}%)\n", kept, passing.size(),
                   100.0 * static_cast<double>(kept) / static_cast<double>(passing.size()));
    }
    return lost;
}

}  // namespace rondo::piglit

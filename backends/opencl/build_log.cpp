#include "backends/opencl/build_log.hpp"

#include <fmt/format.h>

#include <charconv>
#include <iomanip>
#include <locale>
#include <map>
#include <sstream>

namespace rondo::backend::opencl {
namespace {

struct UserLine {
    std::string file;
    std::size_t line = 0;
};

/// Puts `quote` for each quote that a `#line` has in octal.
std::string with_quotes(std::string text, std::string_view quote) {
    constexpr std::string_view octal = "\\042";
    for (std::size_t at = text.find(octal); at != std::string::npos; at = text.find(octal, at)) {
        text.replace(at, octal.size(), quote);
    }
    return text;
}

/// The file and line that each `#line` in `text` names, keyed by the number of the line that follows it.
std::map<std::size_t, UserLine> line_directives(std::string_view text) {
    std::map<std::size_t, UserLine> directives;
    std::istringstream lines{std::string(text)};
    std::size_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
        if (!line.starts_with("#line ")) continue;
        std::istringstream words(with_quotes(line.substr(line.find(' ')), "\\\""));
        words.imbue(std::locale::classic());
        UserLine& directive = directives[number + 1];
        words >> directive.line >> std::quoted(directive.file);
    }
    return directives;
}

}  // namespace

std::string cite_user_lines(std::string_view log, std::string_view text) {
    constexpr std::string_view citation = "<kernel>:";
    const std::map<std::size_t, UserLine> directives = line_directives(text);
    std::string cited;
    for (std::size_t at = log.find(citation); at != std::string_view::npos; at = log.find(citation)) {
        std::size_t number = 0;
        const char* const after = std::from_chars(&log[at] + citation.size(), log.data() + log.size(), number).ptr;
        auto directive = directives.upper_bound(number);
        const auto end = static_cast<std::size_t>(after - log.data());
        if (directive == directives.begin()) {
            cited += log.substr(0, end);
        } else {
            const auto& [first, user] = *--directive;
            cited += fmt::format("{}{}:{}", log.substr(0, at), user.file, user.line + number - first);
        }
        log.remove_prefix(end);
    }
    return with_quotes(cited.append(log), "\"");
}

}  // namespace rondo::backend::opencl

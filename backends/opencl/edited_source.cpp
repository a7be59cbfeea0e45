#include "backends/opencl/edited_source.hpp"

#include <fmt/format.h>

#include <optional>

#include "language/preprocessor/lexer.hpp"

namespace rondo::backend::opencl {

constexpr std::size_t max_added_mebibytes = 16;

namespace {

/// A file's name for `#line`. Intel's compiler ends the name at any quote, so those within it are written in octal.
std::string line_file(const std::string& name) {
    std::string quoted = language::preprocessor::quote(name);
    for (std::size_t at = quoted.find('"', 1); at + 1 < quoted.size(); at = quoted.find('"', at)) {
        quoted.replace(at, 1, "042");
    }
    return quoted;
}

}  // namespace

EditedSource::EditedSource(const language::Source& source)
    : source_(source), additions_(source, "the text added for the OpenCL driver", max_added_mebibytes) {}

void EditedSource::insert_before(std::size_t token, std::string_view text) {
    additions_.spend(source_.tokens.at(token).location, text.size());
    inserted_[token].append(text) += ' ';
}

std::string EditedSource::print() {
    constexpr std::uint32_t max_blank_lines = 8;
    std::string text;
    std::optional<language::Location> current;
    for (std::size_t i = 0; i < source_.tokens.size(); ++i) {
        const language::Token& token = source_.tokens[i];
        const language::Location where = token.location;
        const auto start_line = [&] {
            const std::string file = line_file(source_.files.at(where.file));
            additions_.spend(where, file.size());
            text += fmt::format("\n#line {} {}\n", where.line, file);
        };
        if (current && current->file == where.file && where.line - current->line <= max_blank_lines) {
            text.append(where.line - current->line, '\n');
        } else {
            start_line();
        }
        current = where;
        if (const auto inserted = inserted_.find(i); inserted != inserted_.end()) text += inserted->second;
        if (token.kind == language::TokenKind::pragma) {
            if (!text.ends_with('\n')) start_line();
            text += fmt::format("#pragma {}\n", token.text);
            current.reset();
        } else if (!removed_.contains(i)) {
            text.append(token.text) += ' ';
        }
    }
    return text + '\n';
}

}  // namespace rondo::backend::opencl

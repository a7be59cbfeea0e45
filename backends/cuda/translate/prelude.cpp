#include "backends/cuda/translate/prelude.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "embedded_files.hpp"

namespace rondo::backend::cuda {
namespace {

constexpr std::string_view prelude_folder = "backends/cuda/prelude/";
constexpr std::string_view prelude_base = "backends/cuda/prelude/base.cuh";

using Paragraphs = std::map<std::string_view, std::vector<std::string_view>>;

/// The words in `code` that start with `cl_`, in order.
std::vector<std::string_view> prelude_names_in(std::string_view code) {
    constexpr std::string_view word_characters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    std::vector<std::string_view> names;
    for (std::size_t begin = code.find("cl_"); begin != std::string_view::npos;) {
        const std::size_t end = code.find_first_not_of(word_characters, begin);
        if (begin == 0 || word_characters.find(code[begin - 1]) == std::string_view::npos) {
            names.push_back(code.substr(begin, end - begin));
        }
        begin = code.find("cl_", end);
    }
    return names;
}

Paragraphs cut_into_paragraphs() {
    Paragraphs paragraphs;
    for (const auto& [path, file] : embedded_files()) {
        if (!path.starts_with(prelude_folder) || path == prelude_base) continue;
        for (std::string_view rest = file; !rest.empty();) {
            const std::string_view paragraph = rest.substr(0, rest.find("\n\n"));
            const std::vector<std::string_view> names = prelude_names_in(paragraph);
            if (!names.empty()) paragraphs[names[0]].push_back(paragraph);
            rest.remove_prefix(std::min(paragraph.size() + 2, rest.size()));
        }
    }
    return paragraphs;
}

const Paragraphs& prelude_paragraphs() {
    // Never destroyed, so that it serves static destructors too.
    static const auto* paragraphs = new Paragraphs(cut_into_paragraphs());
    return *paragraphs;
}

void append_definitions(std::string& text, std::string_view code, std::set<std::string_view>& added) {
    for (const std::string_view name : prelude_names_in(code)) {
        const auto found = prelude_paragraphs().find(name);
        if (found == prelude_paragraphs().end() || !added.insert(name).second) continue;
        for (const std::string_view paragraph : found->second) {
            append_definitions(text, paragraph, added);
            text.append(paragraph).append("\n");
        }
    }
}

}  // namespace

bool prelude_defines(std::string_view name) {
    return prelude_paragraphs().contains(name);
}

std::string prelude_for(std::string_view code) {
    std::string text(embedded_files().at(prelude_base));
    std::set<std::string_view> added;
    append_definitions(text, code, added);
    return text;
}

}  // namespace rondo::backend::cuda

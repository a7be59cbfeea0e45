#include "video/names.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <locale>
#include <vector>

namespace rondo::video {

namespace {

constexpr std::size_t longest_name = 60;

/// Counts insertions, deletions, replacements and swaps of neighbours.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const std::size_t columns = b.size() + 1;
    std::vector<std::size_t> table((a.size() + 1) * columns);
    const auto at = [&](std::size_t i, std::size_t j) -> std::size_t& { return table[i * columns + j]; };
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            std::size_t& least = at(i, j) = i + j;
            if (i == 0 || j == 0) continue;
            least = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (a[i - 1] == b[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                least = std::min(least, at(i - 2, j - 2) + 1);
            }
        }
    }
    return table.back();
}

}  // namespace

bool is_same_name(std::string_view a, std::string_view b) {
    return boost::iequals(a, b, std::locale::classic());
}

std::string_view nearest_name(std::string_view word, std::span<const std::string_view> names) {
    const std::string typed = boost::to_lower_copy(std::string(word.substr(0, longest_name)), std::locale::classic());
    // A name that the word is the start of comes before one that merely has few letters.
    const auto distance = [&](std::string_view name) {
        const std::size_t edits = edit_distance(typed, name);
        return std::pair(typed.size() > 2 && name.starts_with(typed) ? 1 : edits, edits);
    };
    return *std::ranges::min_element(names, {}, distance);
}

std::string excerpt(std::string_view text, std::size_t most_bytes) {
    std::size_t length = std::min(text.size(), most_bytes);
    const auto continues_a_letter = [](char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; };
    while (length > 0 && length < text.size() && continues_a_letter(text[length])) --length;
    std::string shown(text.substr(0, length));
    std::ranges::replace_if(shown, [](unsigned char byte) { return byte < ' ' || byte == 0x7F; }, ' ');
    return length < text.size() ? shown + "..." : shown;
}

}  // namespace rondo::video

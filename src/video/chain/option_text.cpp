#include "video/chain/option_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace rondo::video::fusion {

void refuse_text(std::string_view whole, std::size_t place, std::string_view complaint) {
    const std::string_view before = whole.substr(0, place);
    const auto starts_a_letter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
    detail::refuse("Chain::parse: at character {} of \"{}\": {}", std::ranges::count_if(before, starts_a_letter) + 1,
                   excerpt(whole, 200), complaint);
}

std::string_view trimmed(std::string_view text) {
    constexpr std::string_view spaces = " \t\r\n";
    text.remove_prefix(std::min(text.find_first_not_of(spaces), text.size()));
    return text.substr(0, text.find_last_not_of(spaces) + 1);
}

std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
        parts.push_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

std::array<std::size_t, 2> GivenValue::size() const {
    const std::vector<std::string_view> sides = parts_of(word_.text, "xX");
    const auto width = number_in<std::size_t>(sides.front());
    const auto height = number_in<std::size_t>(sides.back());
    if (sides.size() != 2 || !width || !height) refuse("a width and a height, such as 640x360");
    return {*width, *height};
}

std::array<float, 3> GivenValue::triple() const {
    const std::vector<std::string_view> parts = parts_of(word_.text, "/");
    std::array<float, 3> values{};
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto value = number_in<float>(parts[i % parts.size()]);
        if (!value || (parts.size() != 1 && parts.size() != 3))
            refuse("three numbers, such as 0.5/0.4/0.3, or one for all");
        values[i] = *value;
    }
    return values;
}

Homography GivenValue::matrix() const {
    const std::vector<std::string_view> parts = parts_of(word_.text, "/");
    Homography values{0, 0, 0, 0, 0, 0, 0, 0, 1};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const auto value = number_in<double>(parts[i]);
        if (!value || (parts.size() != 6 && parts.size() != 9)) refuse("six or nine numbers, such as 1/0/20/0/1/10");
        values[i] = *value;
    }
    return values;
}

bool GivenValue::flag() const {
    constexpr std::array<std::string_view, 8> names{"false", "true", "no", "yes", "off", "on", "0", "1"};
    return choice(names, {}) % 2 == 1;
}

void GivenValue::refuse(std::string_view wanted) const {
    complain(fmt::format("{} is \"{}\", but must be {}", option_, excerpt(word_.text), wanted));
}

std::size_t GivenValue::choice(std::span<const std::string_view> names, std::string_view other) const {
    const auto found = std::ranges::find_if(names, [&](std::string_view name) { return is(name); });
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    std::vector<std::string_view> valid(names.begin(), names.end());
    std::erase(valid, "unspecified");
    if (!other.empty()) valid.push_back(other);
    complain(fmt::format("there is no {} \"{}\"; the nearest is \"{}\", and all are {}", option_, excerpt(word_.text),
                         nearest_name(word_.text, valid), fmt::join(valid, ", ")));
}

GivenValue GivenOptions::operator[](std::string_view option) const {
    const auto found = std::ranges::find(stage.options, option, &StageOption::name);
    return {whole, option, words.at(static_cast<std::size_t>(found - stage.options.begin()))};
}

std::string text_of(const std::array<float, 3>& triple) {
    return fmt::to_string(fmt::join(triple, "/"));
}

std::string text_of(const Homography& matrix) {
    return fmt::to_string(fmt::join(matrix, "/"));
}

std::string size_text(std::size_t width, std::size_t height) {
    return fmt::format("{}x{}", width, height);
}

}  // namespace rondo::video::fusion

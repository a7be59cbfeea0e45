#pragma once

// The values of a stage's options, from text and to it.

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rondo/video/chain_mapping.hpp"
#include "rondo/video/stage_info.hpp"
#include "video/names.hpp"

namespace rondo::video::fusion {

/// The value of an option that a stage works out for itself.
inline constexpr std::string_view automatic = "auto";

/// A part of a chain's text, without its quotes and the spaces around it.
struct Word {
    std::string text;
    std::size_t place = 0;  ///< Of its first byte in the whole text.
};

/// @throws InvalidArgument that shows `place` in `whole`.
[[noreturn]] void refuse_text(std::string_view whole, std::size_t place, std::string_view complaint);

std::string_view trimmed(std::string_view text);
/// The trimmed parts between any of the separators.
std::vector<std::string_view> parts_of(std::string_view text, std::string_view separators);

/// All of `text` as a finite number, whatever the locale.
template <class Number>
std::optional<Number> number_in(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
    return number;
}

/// One option's value, as it was written or as its default is. Each reading throws InvalidArgument, with the place, for
/// text of another kind.
class GivenValue {
public:
    GivenValue(std::string_view whole, std::string_view option, const Word& word)
        : whole_(whole), option_(option), word_(word) {}

    const std::string& text() const { return word_.text; }
    bool is(std::string_view name) const { return is_same_name(word_.text, name); }

    template <class Number>
    Number number() const {
        if (const auto number = number_in<Number>(word_.text)) return *number;
        refuse(std::is_floating_point_v<Number> ? "a number, such as 1.5"
               : std::is_signed_v<Number>       ? "a whole number"
                                                : "a whole number from 0 up");
    }

    /// Nothing for "auto".
    template <class Number>
    std::optional<Number> optional_number() const {
        return is(automatic) ? std::nullopt : std::optional(number<Number>());
    }

    /// "640x360".
    std::array<std::size_t, 2> size() const;
    /// "0.5/0.4/0.3", or one number for all three.
    std::array<float, 3> triple() const;
    /// "1/0/0/0/1/0/0/0/1", or the first six alone.
    Homography matrix() const;
    bool flag() const;

    template <class Enum>
    Enum named() const {
        return static_cast<Enum>(choice(names_of<Enum>.values, {}));
    }

    /// Nothing for "auto", or for the word `other`.
    template <class Enum>
    std::optional<Enum> optional_named(std::string_view other = automatic) const {
        if (is(automatic) || is(other)) return std::nullopt;
        return static_cast<Enum>(choice(names_of<Enum>.values, other));
    }

    /// Says that the value must be `wanted`.
    [[noreturn]] void refuse(std::string_view wanted) const;
    [[noreturn]] void complain(std::string_view complaint) const { refuse_text(whole_, word_.place, complaint); }

private:
    std::size_t choice(std::span<const std::string_view> names, std::string_view other) const;

    std::string_view whole_;
    std::string_view option_;
    const Word& word_;
};

/// A value for each option of a stage.
struct GivenOptions {
    std::string_view whole;
    const StageInfo& stage;
    std::vector<Word> words;

    GivenValue operator[](std::string_view option) const;
};

// The same values as text.

template <class Value>
std::string text_of(const Value& value) {
    if constexpr (std::is_enum_v<Value>) {
        return static_cast<std::string>(name_of(value) == "unspecified" ? automatic : name_of(value));
    } else {
        return fmt::to_string(value);
    }
}

std::string text_of(const std::array<float, 3>& triple);
std::string text_of(const Homography& matrix);

template <class Value>
std::string text_of(const std::optional<Value>& value) {
    return value ? text_of(*value) : std::string(automatic);
}

std::string size_text(std::size_t width, std::size_t height);

}  // namespace rondo::video::fusion

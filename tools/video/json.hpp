#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "rondo/ffmpeg/losses.hpp"

namespace rondo::tool {

/// A JSON value, as its text.
class Json {
public:
    using Members = std::vector<std::pair<std::string, Json>>;

    Json(bool value) : text_(value ? "true" : "false") {}
    Json(std::size_t number) : text_(std::to_string(number)) {}
    /// JSON has no infinity, so that is null.
    Json(double number);
    Json(const std::string& text);
    Json(const char* text) : Json(std::string(text)) {}
    template <class T>
    Json(const std::optional<T>& value) : text_(value ? Json(*value).text_ : "null") {}
    Json(const ffmpeg::Losses& losses);

    static Json object(const Members& members);
    static Json array(const std::vector<Json>& values);
    /// Null for an empty text.
    static Json unless_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

    const std::string& text() const { return text_; }

private:
    Json() = default;

    std::string text_ = "null";
};

}  // namespace rondo::tool

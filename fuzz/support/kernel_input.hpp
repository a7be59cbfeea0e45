#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "language/preprocess.hpp"

namespace rondo::fuzz {

/// Preprocesses a fuzzer's input: a source, then after one backquote the header "a.h", and after another the flags.
inline language::Source preprocess_input(const std::uint8_t* data, std::size_t size,
                                         const language::FeatureMacros& features) {
    std::string_view rest(reinterpret_cast<const char*>(data), size);
    const auto take_part = [&rest] {
        const std::string_view part = rest.substr(0, rest.find('`'));
        rest.remove_prefix(std::min(part.size() + 1, rest.size()));
        return part;
    };
    const std::string_view text = take_part();
    BuildOptions options;
    options.headers["a.h"] = take_part();
    options.flags = rest;
    return language::preprocess(text, options, features);
}

}  // namespace rondo::fuzz

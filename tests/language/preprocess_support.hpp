#pragma once

#include <string>
#include <string_view>

#include "language/preprocess.hpp"
#include "rondo/error.hpp"

namespace rondo::test {

/// The tokens one space apart, with each pragma as `#[text]`.
inline std::string spelled(const language::Source& source) {
    std::string text;
    for (const language::Token& token : source.tokens) {
        if (!text.empty()) text += ' ';
        text += token.kind == language::TokenKind::pragma ? "#[" + token.text + "]" : token.text;
    }
    return text;
}

inline std::string preprocessed(std::string_view text, const BuildOptions& options = {},
                                const language::FeatureMacros& features = {}) {
    return spelled(language::preprocess(text, options, features));
}

/// The message that preprocessing is refused with; empty if it is not.
template <class Refusal = CompileError>
std::string preprocess_error(std::string_view text, const BuildOptions& options = {}) {
    try {
        language::preprocess(text, options, {});
    } catch (const Refusal& error) {
        return error.what();
    }
    return {};
}

inline std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) all += text;
    return all;
}

}  // namespace rondo::test

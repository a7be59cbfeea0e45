#pragma once

#include <cstdint>
#include <vector>

#include "language/source.hpp"

namespace rondo::language::preprocessor {

/// Collects the preprocessor's result. What compilers give different meanings, such as `long long`, is respelt in a
/// form that has only one.
class Normalizer {
public:
    /// `result` must outlive this.
    explicit Normalizer(std::vector<Token>& result) : result_(result) {}

    void add(Token token);

private:
    /// The text inside one pair of parentheses, or outside all.
    struct Level {
        std::uint8_t attribute_depth = 0;  ///< 1 and 2 for the two pairs of `__attribute__((...))`.
        std::uint32_t longs = 0;           ///< Among the words since the last punctuator.
    };

    void follow_punctuator(const Token& token);

    std::vector<Token>& result_;
    std::vector<Level> levels_ = {Level{}};
};

}  // namespace rondo::language::preprocessor

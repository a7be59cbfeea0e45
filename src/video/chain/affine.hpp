#pragma once

#include <array>
#include <cstddef>

namespace rondo::video::fusion {

inline constexpr std::size_t most_channels = 4;
inline constexpr std::size_t alpha_channel = 3;

/// R, G, B, A or Y, U, V, A.
using Values = std::array<double, most_channels>;

/// Which channels of a step's result depend on which of its input: bit `4 * result + input`. It follows from the kind
/// of step and never from its numbers, so that other numbers need no other kernel.
using Terms = unsigned;

inline constexpr Terms own_terms = 0x8421;
inline constexpr Terms own_and_alpha_terms = 0x8CA9;
inline constexpr Terms colour_terms = 0x8777;  ///< The first three mix, and alpha is apart.
inline constexpr Terms all_terms = 0xFFFF;

constexpr Terms term(std::size_t result, std::size_t input) {
    return 1U << (most_channels * result + input);
}

/// The inputs that these results need, a bit each.
unsigned inputs_for(Terms terms, unsigned results);

struct Affine {
    /// The last column is the offset.
    std::array<std::array<double, most_channels + 1>, most_channels> rows{};
    Terms terms = 0;

    /// A channel whose scale is 0 depends on nothing.
    static Affine scaling(const Values& scale, const Values& offset = {});
    static Affine identity() { return scaling({1, 1, 1, 1}); }
    /// Of the first three channels.
    static Affine matrix(const std::array<std::array<double, 3>, 3>& rows, Terms terms = colour_terms);

    /// This map, and then `next`.
    Affine then(const Affine& next) const;
    /// Of a `matrix`.
    Affine inverse(Terms inverse_terms = colour_terms) const;
    Values operator()(const Values& values) const;
};

}  // namespace rondo::video::fusion

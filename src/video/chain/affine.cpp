#include "video/chain/affine.hpp"

#include <algorithm>

namespace rondo::video::fusion {

unsigned inputs_for(Terms terms, unsigned results) {
    unsigned inputs = 0;
    for (std::size_t row = 0; row < most_channels; ++row) {
        if ((results >> row & 1) != 0) inputs |= terms >> most_channels * row & 15;
    }
    return inputs;
}

Affine Affine::scaling(const Values& scale, const Values& offset) {
    Affine map;
    for (std::size_t i = 0; i < most_channels; ++i) {
        map.rows[i][i] = scale[i];
        map.rows[i].back() = offset[i];
        if (scale[i] != 0) map.terms |= term(i, i);
    }
    return map;
}

Affine Affine::matrix(const std::array<std::array<double, 3>, 3>& rows, Terms terms) {
    Affine map = identity();
    for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(rows[i], map.rows[i].begin());
    map.terms = terms;
    return map;
}

Affine Affine::then(const Affine& next) const {
    Affine both;
    for (std::size_t row = 0; row < most_channels; ++row) {
        both.terms |= inputs_for(terms, inputs_for(next.terms, 1U << row)) << most_channels * row;
        both.rows[row].back() = next.rows[row].back();
        for (std::size_t column = 0; column <= most_channels; ++column) {
            for (std::size_t i = 0; i < most_channels; ++i)
                both.rows[row][column] += next.rows[row][i] * rows[i][column];
        }
    }
    return both;
}

Affine Affine::inverse(Terms inverse_terms) const {
    const auto cofactor = [&](std::size_t row, std::size_t column) {
        const auto at = [&](std::size_t down, std::size_t across) {
            return rows[(row + down) % 3][(column + across) % 3];
        };
        return at(1, 1) * at(2, 2) - at(1, 2) * at(2, 1);
    };
    const double determinant = rows[0][0] * cofactor(0, 0) + rows[0][1] * cofactor(0, 1) + rows[0][2] * cofactor(0, 2);
    std::array<std::array<double, 3>, 3> inverted{};
    for (std::size_t i = 0; i < 9; ++i) inverted[i / 3][i % 3] = cofactor(i % 3, i / 3) / determinant;
    return matrix(inverted, inverse_terms);
}

Values Affine::operator()(const Values& values) const {
    Values result{};
    for (std::size_t row = 0; row < most_channels; ++row) {
        result[row] = rows[row].back();
        for (std::size_t i = 0; i < most_channels; ++i) result[row] += rows[row][i] * values[i];
    }
    return result;
}

}  // namespace rondo::video::fusion

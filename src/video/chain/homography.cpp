#include "video/chain/homography.hpp"

#include <algorithm>
#include <cmath>

namespace rondo::video {

namespace {

double largest_of(const Homography& matrix) {
    return std::abs(std::ranges::max(matrix, {}, [](double value) { return std::abs(value); }));
}

/// With its largest entry near 1, by a power of two, so that products neither overflow nor round.
Homography balanced(Homography matrix) {
    int exponent = 0;
    std::frexp(largest_of(matrix), &exponent);
    for (double& value : matrix) value = std::ldexp(value, -exponent);
    return matrix;
}

double entry_at(const Homography& matrix, std::size_t row, std::size_t column) {
    return matrix[3 * (row % 3) + column % 3];
}

}  // namespace

Point fusion::through(const Homography& matrix, Point point) {
    const auto row = [&](std::size_t first) {
        return matrix[first] * point.x + matrix[first + 1] * point.y + matrix[first + 2];
    };
    return {row(0) / row(6), row(3) / row(6)};
}

Homography fusion::composed(const Homography& first, const Homography& second) {
    Homography product{};
    for (std::size_t i = 0; i < product.size(); ++i) {
        for (std::size_t k = 0; k < 3; ++k) product[i] += entry_at(second, i / 3, k) * entry_at(first, k, i);
    }
    return product;
}

Homography fusion::inverted(const Homography& matrix) {
    const Homography m = balanced(matrix);
    Homography adjugate{};
    for (std::size_t i = 0; i < adjugate.size(); ++i) {
        const std::size_t row = i % 3;
        const std::size_t column = i / 3;
        adjugate[i] = entry_at(m, row + 1, column + 1) * entry_at(m, row + 2, column + 2) -
                      entry_at(m, row + 1, column + 2) * entry_at(m, row + 2, column + 1);
    }
    if (adjugate[6] != 0 || adjugate[7] != 0) return balanced(adjugate);
    for (double& value : adjugate) value /= adjugate.back();
    return adjugate;
}

bool fusion::is_invertible(const Homography& matrix) {
    if (!std::ranges::all_of(matrix, [](double value) { return std::isfinite(value); })) return false;
    const Homography m = balanced(matrix);
    double determinant = 0;
    double size = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        const double falling = entry_at(m, 0, i) * entry_at(m, 1, i + 1) * entry_at(m, 2, i + 2);
        const double rising = entry_at(m, 0, i) * entry_at(m, 1, i + 2) * entry_at(m, 2, i + 1);
        determinant += falling - rising;
        size += std::abs(falling) + std::abs(rising);
    }
    return std::abs(determinant) > 1e-14 * size;
}

Homography fusion::for_points(const Homography& matrix) {
    return composed(composed({1, 0, -0.5, 0, 1, -0.5, 0, 0, 1}, matrix), {1, 0, 0.5, 0, 1, 0.5, 0, 0, 1});
}

Point Mapping::to_output(Point input) const {
    if (warp) input = fusion::through(*warp, input);
    if (swaps_axes) input = {input.y, input.x};
    return {input.x * scale.x + offset.x, input.y * scale.y + offset.y};
}

Point Mapping::to_input(Point output) const {
    Point input{(output.x - offset.x) / scale.x, (output.y - offset.y) / scale.y};
    if (swaps_axes) input = {input.y, input.x};
    return warp ? fusion::through(fusion::inverted(*warp), input) : input;
}

Homography Mapping::matrix() const {
    const Homography straight = swaps_axes ? Homography{0, scale.x, offset.x, scale.y, 0, offset.y, 0, 0, 1}
                                           : Homography{scale.x, 0, offset.x, 0, scale.y, offset.y, 0, 0, 1};
    return warp ? fusion::composed(*warp, straight) : straight;
}

}  // namespace rondo::video

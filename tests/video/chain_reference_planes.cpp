#include "video/chain_reference_planes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <utility>

namespace rondo::test::reference {

namespace {

using video::ResizeFilter;
using Terms = std::vector<std::pair<int, double>>;

/// Each sample of `to` is the weighted mean of its terms, or `fill` if it has none.
Samples filtered(const Samples& plane, int axis, const Axis& to, const std::function<Terms(int)>& terms_of,
                 double fill = 0) {
    Grid grid = plane.grid;
    grid[axis] = to;
    Samples result(grid);
    for (int i = 0; i < to.count(); ++i) {
        const Terms terms = terms_of(i);
        for (int line = 0; line < grid[1 - axis].count(); ++line) {
            double sum = 0;
            double total = 0;
            for (const auto& [from, weight] : terms) {
                sum += weight * (axis == 0 ? plane.at(from, line) : plane.at(line, from));
                total += weight;
            }
            (axis == 0 ? result.at(i, line) : result.at(line, i)) = terms.empty() ? fill : sum / total;
        }
    }
    return result;
}

int inside(int index, int count, Edges edges) {
    if (edges != Edges::mirrored) return std::clamp(index, 0, count - 1);
    while (index < 0 || index >= count) index = index < 0 ? -1 - index : 2 * count - 1 - index;
    return index;
}

double filter_value(ResizeFilter filter, double x) {
    if (filter == ResizeFilter::bilinear) return std::max(1 - x, 0.0);
    if (filter == ResizeFilter::bicubic || filter == ResizeFilter::bicubic_sharp) {
        const double a = filter == ResizeFilter::bicubic ? -0.5 : -0.75;
        if (x <= 1) return (a + 2) * std::pow(x, 3) - (a + 3) * x * x + 1;
        return x < 2 ? a * (std::pow(x, 3) - 5 * x * x + 8 * x - 4) : 0;
    }
    const double angle = std::numbers::pi * x;
    return x == 0 ? 1 : x < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
}

}  // namespace

Axis Axis::window(int first, int size) const {
    const int phase = ((first - start) % step + step) % step;
    return {size, step, -phase, site};
}

Edges edges_of(const video::ResizeOptions& options) {
    const bool is_plain_bilinear = options.filter == ResizeFilter::bilinear && !options.antialias;
    if (options.filter == ResizeFilter::nearest) return Edges::repeated;
    return options.edges.value_or(is_plain_bilinear ? Edges::repeated : Edges::mirrored);
}

Samples transposed(const Samples& plane) {
    Samples result({plane.grid[1], plane.grid[0]});
    for (int y = 0; y < plane.grid[1].count(); ++y) {
        for (int x = 0; x < plane.grid[0].count(); ++x) result.at(y, x) = plane.at(x, y);
    }
    return result;
}

Samples windowed(const Samples& plane, int axis, int first, int size, double fill) {
    const Axis& from = plane.grid[axis];
    const Axis to = from.window(first, size);
    const int shift = (first + to.start - from.start) / from.step;
    const auto terms_of = [&](int i) {
        return i + shift >= 0 && i + shift < from.count() ? Terms{{i + shift, 1}} : Terms{};
    };
    return filtered(plane, axis, to, terms_of, fill);
}

Samples flipped(const Samples& plane, int axis) {
    const Axis& from = plane.grid[axis];
    return filtered(plane, axis, from.mirrored(), [&](int i) { return Terms{{from.count() - 1 - i, 1}}; });
}

Samples blurred(const Samples& plane, int axis, double sigma, int radius) {
    const Axis& line = plane.grid[axis];
    const int reach = (radius + line.step - 1) / line.step;
    return filtered(plane, axis, line, [&](int i) {
        Terms terms;
        for (int d = -reach; d <= reach; ++d) {
            terms.emplace_back(inside(i + d, line.count(), Edges::repeated),
                               std::exp(-0.5 * std::pow(d * line.step / sigma, 2)));
        }
        return terms;
    });
}

Samples resampled(const Samples& plane, int axis, const Axis& to, const video::ResizeOptions& options, Edges edges) {
    const Axis& from = plane.grid[axis];
    if (from == to) return plane;
    const double scale = 1.0 * from.pixels * to.step / (1.0 * to.pixels * from.step);
    const double stretch = options.antialias ? std::max(scale, 1.0) : 1;
    const int reach = static_cast<int>(3 * std::max(scale, 1.0)) + 2;
    return filtered(plane, axis, to, [&](int i) {
        const double position = to.position(i) * from.pixels / to.pixels;
        const auto covering = static_cast<int>(std::floor((position - from.start) / from.step));
        if (options.filter == ResizeFilter::nearest) return Terms{{inside(covering, from.count(), edges), 1}};
        Terms terms;
        for (int j = covering - reach; j <= covering + reach; ++j) {
            const double distance = std::abs(from.position(j) - position) / from.step;
            const double weight = options.filter == ResizeFilter::area
                                      ? std::clamp((scale + 1) / 2 - distance, 0.0, std::min(scale, 1.0))
                                      : filter_value(options.filter, distance / stretch);
            // Where a filter has no sample within the picture, those outside count after all.
            const bool is_ignored = edges == Edges::ignored && (j < 0 || j >= from.count());
            if (weight != 0) terms.emplace_back(inside(j, from.count(), edges), is_ignored ? weight * 1e-9 : weight);
        }
        return terms;
    });
}

Samples demosaiced(const Samples& mosaic, const std::array<unsigned, 2>& red, int colour) {
    // A quarter of each table, in eighths: the distance down, then across.
    using Quarter = std::array<std::array<double, 3>, 3>;
    constexpr Quarter own{{{8}}};
    constexpr Quarter green{{{4, 2, -1}, {2}, {-1}}};
    constexpr Quarter from_row{{{5, 4, -1}, {0, -1}, {0.5}}};
    constexpr Quarter from_column{{{5, 0, 0.5}, {4, -1}, {-1}}};
    constexpr Quarter from_corners{{{6, 0, -1.5}, {0, 2}, {-1.5}}};
    const auto reflected = [](int index, int count) {
        while (count > 1 && (index < 0 || index >= count)) index = index < 0 ? -index : 2 * count - 2 - index;
        return count > 1 ? index : 0;
    };
    Samples result(mosaic.grid);
    const int width = mosaic.grid[0].count();
    const int height = mosaic.grid[1].count();
    for (int i = 0; i < width * height; ++i) {
        const int x = i % width;
        const int y = i / width;
        const bool in_column = (x % 2 == static_cast<int>(red[0])) == (colour == 0);
        const bool in_row = (y % 2 == static_cast<int>(red[1])) == (colour == 0);
        const Quarter& of_red_or_blue =
            in_row ? (in_column ? own : from_row) : (in_column ? from_column : from_corners);
        const Quarter& table = colour != 1 ? of_red_or_blue : in_row == in_column ? green : own;
        double sum = 0;
        for (int tap = 0; tap < 25; ++tap) {
            const int across = tap % 5 - 2;
            const int down = tap / 5 - 2;
            sum += table[std::abs(down)][std::abs(across)] *
                   mosaic.at(reflected(x + across, width), reflected(y + down, height));
        }
        result.at(x, y) = std::clamp(sum / 8, 0.0, 1.0);
    }
    return result;
}

}  // namespace rondo::test::reference

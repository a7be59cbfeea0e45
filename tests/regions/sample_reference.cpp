#include "regions/sample_reference.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace rondo::test::reference {

namespace {

using video::Border;
using video::ResizeFilter;

/// With no pixel, it takes the fill.
struct Tap {
    std::optional<int> pixel;
    double weight;
};

double tap_weight(ResizeFilter filter, double distance, double width) {
    if (filter == ResizeFilter::area)
        return std::max(std::min(distance + 0.5, width / 2) - std::max(distance - 0.5, -width / 2), 0.0);
    if (filter == ResizeFilter::nearest) return distance > -0.5 && distance <= 0.5 ? 1 : 0;
    const double x = std::abs(distance) / width;
    if (filter == ResizeFilter::bilinear) return std::max(1 - x, 0.0);
    if (filter == ResizeFilter::lanczos) {
        const double angle = std::numbers::pi * x;
        return x == 0 ? 1 : x < 3 ? 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle) : 0;
    }
    const double a = filter == ResizeFilter::bicubic ? -0.5 : -0.75;
    return x < 1 ? ((a + 2) * x - (a + 3)) * x * x + 1 : x < 2 ? a * (((x - 5) * x + 8) * x - 4) : 0;
}

/// Among `count` pixels from 0.
std::optional<int> pixel_for(int index, int count, Border border) {
    const auto remainder = [&](int period) { return (index % period + period) % period; };
    if (index >= 0 && index < count) return index;
    if (border == Border::filled) return std::nullopt;
    if (border == Border::wrapped) return remainder(count);
    if (border == Border::repeated || count == 1) return std::clamp(index, 0, count - 1);
    const int period = border == Border::mirrored ? 2 * count : 2 * count - 2;
    return remainder(period) < count ? remainder(period)
                                     : period - (border == Border::mirrored ? 1 : 0) - remainder(period);
}

/// Around `centre`, among the pixels from `first` to `end`, of which those from 0 to `size` exist.
std::vector<Tap> taps_around(double centre, ResizeFilter filter, double width, int first, int end, int size,
                             Border border, bool ignores_border = false) {
    std::vector<Tap> taps;
    double total = 0;
    const int reach = static_cast<int>(3 * width) + 2;
    for (int index = static_cast<int>(centre) - reach; index <= static_cast<int>(centre) + reach; ++index) {
        const double weight = tap_weight(filter, index - centre, width);
        if (weight == 0 || (ignores_border && (index < first || index >= end))) continue;
        const std::optional<int> own = pixel_for(index - first, end - first, border);
        taps.push_back({own ? pixel_for(*own + first, size, Border::filled) : std::nullopt, weight});
        total += weight;
    }
    for (Tap& tap : taps) tap.weight /= total;
    return taps;
}

void add_pixel(const RgbPicture& picture, const std::vector<Tap>& across, const std::vector<Tap>& down,
               const std::array<float, 3>& fill, std::vector<double>& samples) {
    for (std::size_t c = 0; c < 3; ++c) {
        double sum = 0;
        for (const auto& [y, row_weight] : down) {
            for (const auto& [x, weight] : across)
                sum += row_weight * weight *
                       (x && y ? picture.bytes[(*y * picture.format.width + *x) * 3 + c] : 255.0 * fill[c]);
        }
        samples.push_back(std::clamp(sum, 0.0, 255.0));
    }
}

}  // namespace

RgbPicture::RgbPicture(std::size_t across, std::size_t down, std::uint32_t seed)
    : format{video::PixelFormat::rgb, across, down}, bytes(random_frame_bytes(format, seed)) {}

std::vector<double> region_resized(const RgbPicture& picture, const video::Region& region, std::size_t width,
                                   std::size_t height, const video::ResizeOptions& options,
                                   const video::RegionOptions& region_options) {
    const bool has_two_taps = options.filter == ResizeFilter::bilinear && !options.antialias;
    const auto edges =
        options.edges.value_or(has_two_taps ? video::ResizeEdges::repeated : video::ResizeEdges::mirrored);
    const auto taps_for = [&](double start, double length, std::size_t frame, std::size_t count, std::size_t index) {
        const double scale = length / static_cast<double>(count);
        const int size = static_cast<int>(frame);
        const auto first = static_cast<int>(std::floor(start >= -0.5 ? std::max(start, 0.0) : start));
        const double last_edge = static_cast<float>(start + length);
        const auto end =
            static_cast<int>(std::ceil(last_edge <= size + 0.5 ? std::min<double>(last_edge, size) : last_edge));
        const bool is_around = region_options.reads_around;
        return taps_around(start + (static_cast<double>(index) + 0.5) * scale - 0.5, options.filter,
                           options.filter == ResizeFilter::area ? scale
                           : options.antialias                  ? std::max(scale, 1.0)
                                                                : 1,
                           is_around ? std::min(first, 0) : first, is_around ? std::max(end, size) : end, size,
                           edges == video::ResizeEdges::mirrored ? Border::mirrored : Border::repeated,
                           edges == video::ResizeEdges::ignored);
    };
    std::vector<double> samples;
    for (std::size_t y = 0; y < height; ++y) {
        const std::vector<Tap> down = taps_for(region.y, region.height, picture.format.height, height, y);
        for (std::size_t x = 0; x < width; ++x) {
            add_pixel(picture, taps_for(region.x, region.width, picture.format.width, width, x), down,
                      region_options.fill.value_or(std::array<float, 3>{}), samples);
        }
    }
    return samples;
}

std::vector<double> warped(const RgbPicture& picture, std::size_t width, std::size_t height,
                           const std::function<video::Point(video::Point)>& source, const video::WarpOptions& options) {
    std::vector<double> samples;
    for (std::size_t y = 0; y < height; ++y) {
        for (std::size_t x = 0; x < width; ++x) {
            const video::Point from = source({static_cast<double>(x), static_cast<double>(y)});
            const auto taps_for = [&](double centre, std::size_t size) {
                if (!(std::abs(from.x) + std::abs(from.y) < 1e7)) return std::vector<Tap>{{std::nullopt, 1}};
                const int end = static_cast<int>(size);
                return taps_around(centre, options.filter, 1, 0, end, end, options.border);
            };
            add_pixel(picture, taps_for(from.x, picture.format.width), taps_for(from.y, picture.format.height),
                      options.fill, samples);
        }
    }
    return samples;
}

/// By Cramer's rule.
std::function<video::Point(video::Point)> backwards(const video::Homography& matrix) {
    return [m = matrix](video::Point to) {
        const std::array first{m[0] - to.x * m[6], m[1] - to.x * m[7], to.x * m[8] - m[2]};
        const std::array second{m[3] - to.y * m[6], m[4] - to.y * m[7], to.y * m[8] - m[5]};
        const double determinant = first[0] * second[1] - first[1] * second[0];
        return video::Point{(first[2] * second[1] - first[1] * second[2]) / determinant,
                            (first[0] * second[2] - first[2] * second[0]) / determinant};
    };
}

}  // namespace rondo::test::reference

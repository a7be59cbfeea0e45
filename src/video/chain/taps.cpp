#include "video/chain/taps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace rondo::video::fusion {

namespace {

/// Weights of neighbouring samples.
struct Taps {
    std::ptrdiff_t first = 0;
    std::vector<double> weights;

    std::ptrdiff_t end() const { return first + std::ssize(weights); }

    /// Scales them to a sum of 1, and drops those at the ends that are zero but for rounding.
    void normalise() {
        const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
        for (double& weight : weights) weight /= sum;
        const auto counts = [](double weight) { return std::abs(weight) > 1e-12; };
        weights.erase(std::find_if(weights.rbegin(), weights.rend(), counts).base(), weights.end());
        const auto start = std::find_if(weights.begin(), weights.end(), counts);
        first += start - weights.begin();
        weights.erase(weights.begin(), start);
    }
};

enum class Edge : std::uint8_t { repeat, mirror };

std::ptrdiff_t index_within(std::ptrdiff_t index, std::ptrdiff_t count, Edge edge) {
    if (index >= 0 && index < count) return index;
    if (edge == Edge::repeat) return index < 0 ? 0 : count - 1;
    const std::ptrdiff_t folded = (index < 0 ? -1 - index : index) % (2 * count);
    return folded < count ? folded : 2 * count - 1 - folded;
}

/// One axis of a plane, part of the way along its path. Each sample is a sum of the source's.
class Line {
public:
    Line(std::size_t pixels, const Sampling& sampling)
        : pixels_(static_cast<std::ptrdiff_t>(pixels)),
          step_(static_cast<std::ptrdiff_t>(sampling.step)),
          site_(sampling.site),
          samples_(sampling.count(pixels)) {
        for (std::size_t i = 0; i < samples_.size(); ++i) samples_[i] = {static_cast<std::ptrdiff_t>(i), {1.0}};
    }

    void operator()(const AxisCrop& crop) {
        const std::ptrdiff_t skipped = static_cast<std::ptrdiff_t>(crop.first) - start_;
        samples_.erase(samples_.begin(), samples_.begin() + skipped / step_);
        start_ = -(skipped % step_);
        pixels_ = static_cast<std::ptrdiff_t>(crop.count);
        samples_.resize(static_cast<std::size_t>((pixels_ - start_ + step_ - 1) / step_));
    }

    void operator()(AxisFlip) {
        std::reverse(samples_.begin(), samples_.end());
        start_ = pixels_ - start_ - std::ssize(samples_) * step_;
        site_ = static_cast<double>(step_ - 1) - site_;
    }

    void operator()(const Blur& blur) {
        const std::ptrdiff_t reach = (static_cast<std::ptrdiff_t>(blur.radius) + step_ - 1) / step_;
        Taps bell{-reach, {}};
        for (std::ptrdiff_t i = -reach; i <= reach; ++i) {
            const double distance = static_cast<double>(i * step_) / blur.sigma;
            bell.weights.push_back(std::exp(-distance * distance / 2));
        }
        bell.normalise();

        std::vector<Taps> blurred;
        blurred.reserve(samples_.size());
        for (; blurred.size() < samples_.size(); ++bell.first) blurred.push_back(combine(bell, Edge::repeat));
        samples_ = std::move(blurred);
    }

    /// The sum of the source's samples that makes an output sample of `target_step` pixels at a resampled `position`.
    Taps resample(const AxisPath& path, double position, std::size_t target_step) const;

private:
    Taps combine(const Taps& outer, Edge edge) const {
        const auto sample = [&](std::ptrdiff_t index) -> const Taps& {
            return samples_[static_cast<std::size_t>(index_within(index, std::ssize(samples_), edge))];
        };
        Taps sum{sample(outer.first).first, {}};
        std::ptrdiff_t end = 0;
        for (std::ptrdiff_t i = outer.first; i < outer.end(); ++i) {
            sum.first = std::min(sum.first, sample(i).first);
            end = std::max(end, sample(i).end());
        }
        sum.weights.resize(static_cast<std::size_t>(end - sum.first));
        std::ptrdiff_t index = outer.first;
        for (const double factor : outer.weights) {
            const Taps& inner = sample(index++);
            auto place = sum.weights.begin() + (inner.first - sum.first);
            for (const double weight : inner.weights) *place++ += factor * weight;
        }
        return sum;
    }

    std::ptrdiff_t pixels_;
    std::ptrdiff_t step_;
    std::ptrdiff_t start_ = 0;  ///< The first pixel that the first sample covers; a crop or flip may put it outside.
    double site_;
    std::vector<Taps> samples_;
};

double sinc(double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
}

/// A filter, in source samples.
struct Window {
    /// `scale` source samples make one of the output.
    Window(const ResizeOptions& options, double scale)
        : filter(options.filter),
          width(filter == ResizeFilter::area ? scale
                : options.antialias          ? std::max(scale, 1.0)
                                             : 1) {}

    double reach() const {
        if (filter == ResizeFilter::area) return (width + 1) / 2;
        return width * (filter == ResizeFilter::lanczos ? 3 : filter == ResizeFilter::bicubic ? 2 : 1);
    }

    /// `distance` is within the reach.
    double weight(double distance) const {
        const double x = std::abs(distance) / width;
        switch (filter) {
            case ResizeFilter::area:
                return std::min(distance + 0.5, width / 2) - std::max(distance - 0.5, -width / 2);
            case ResizeFilter::lanczos:
                return sinc(x) * sinc(x / 3);
            case ResizeFilter::bicubic:
                return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((2.5 - 0.5 * x) * x - 4) * x + 2;
            default:
                return 1 - x;
        }
    }

    ResizeFilter filter;
    double width;
};

Taps Line::resample(const AxisPath& path, double position, std::size_t target_step) const {
    const auto from = static_cast<double>(pixels_);
    const auto to = static_cast<double>(path.resampled_size);
    const auto step = static_cast<double>(step_);
    // Multiplying first keeps a position exact where it falls on the border of two samples.
    const double from_start = (position + 0.5) * from / to - static_cast<double>(start_);
    // Mirroring sends a site beyond the edge back past its neighbours, which would widen a table of two taps.
    const Edge edge = path.resizes && !has_two_taps(path.options) ? Edge::mirror : Edge::repeat;
    if (path.options.filter == ResizeFilter::nearest) {
        return combine({static_cast<std::ptrdiff_t>(std::floor(from_start / step)), {1.0}}, edge);
    }

    const double centre = (from_start - 0.5 - site_) / step;
    const Window window(path.options, from * static_cast<double>(target_step) / (to * step));
    Taps taps{static_cast<std::ptrdiff_t>(std::ceil(centre - window.reach())), {}};
    while (static_cast<double>(taps.end()) <= centre + window.reach()) {
        taps.weights.push_back(window.weight(static_cast<double>(taps.end()) - centre));
    }
    taps.normalise();
    return combine(taps, edge);
}

/// Pads all sums to one length.
TapTable rectangular_table(const std::vector<Taps>& sums, std::size_t source_count) {
    const std::size_t count = sums.size();
    const bool rises = sums.front().first <= sums.back().first;
    std::vector<std::ptrdiff_t> first(count);
    auto lowest = static_cast<std::ptrdiff_t>(source_count);
    std::ptrdiff_t taps = 0;
    for (std::size_t n = 0; n < count; ++n) {
        const std::size_t i = rises ? count - 1 - n : n;
        first[i] = lowest = std::min(lowest, sums[i].first);
        taps = std::max(taps, sums[i].end() - lowest);
    }

    TapTable table{static_cast<std::size_t>(taps), std::vector<std::int32_t>(count), {}};
    table.weights.resize(count * ((table.taps + 3) / 4));
    for (std::size_t i = 0; i < count; ++i) {
        table.first[i] =
            static_cast<std::int32_t>(std::min(first[i], static_cast<std::ptrdiff_t>(source_count) - taps));
        auto tap = static_cast<std::size_t>(sums[i].first - table.first[i]);
        for (const double weight : sums[i].weights) table.weight(i, tap++) = static_cast<float>(weight);
    }
    return table;
}

}  // namespace

TapTable tap_table(const AxisPath& path, const Sampling& source, const Sampling& target) {
    Line line(path.source_size, source);
    for (const auto& step : path.steps) std::visit(line, step);

    // A bar's samples repeat those at the picture's edge, which keeps a tile's span short.
    const auto overhang = static_cast<double>(target.step - 1);
    const auto last = static_cast<double>(path.resampled_size - 1);
    std::vector<Taps> sums(target.count(path.size));
    for (std::size_t i = 0; i < sums.size(); ++i) {
        const double site = static_cast<double>(i * target.step) + target.site;
        const double position = static_cast<double>(path.offset) + static_cast<double>(path.direction) * site;
        sums[i] = line.resample(path, std::clamp(position, -overhang, last + overhang), target.step);
    }
    return rectangular_table(sums, source.count(path.source_size));
}

AxisCrop picture_samples(const AxisPath& path, const Sampling& target) {
    const auto pixels = static_cast<std::ptrdiff_t>(path.resampled_size);
    const std::ptrdiff_t first = path.direction > 0 ? -path.offset : path.offset - pixels + 1;
    // The last sample may cover pixels past the output's end.
    const auto covered = static_cast<std::ptrdiff_t>(target.count(path.size) * target.step);
    const auto begin = static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(first, 0, covered)) / target.step;
    const auto end = target.count(static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(first + pixels, 0, covered)));
    return {begin, end - begin};
}

}  // namespace rondo::video::fusion

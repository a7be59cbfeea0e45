#include "video/chain/axes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace rondo::video::fusion {

namespace {

std::ptrdiff_t floor_divided(std::ptrdiff_t value, std::ptrdiff_t divisor) {
    return value / divisor - (value % divisor < 0 ? 1 : 0);
}

std::ptrdiff_t ceil_divided(std::ptrdiff_t value, std::ptrdiff_t divisor) {
    return -floor_divided(-value, divisor);
}

/// How far into the pixels that it covers a chroma sample lies, from 0 to 1.
double site_along(ChromaSiting siting, std::size_t axis) {
    using enum ChromaSiting;
    if (axis == 0) return siting == left || siting == top_left || siting == bottom_left ? 0 : 0.5;
    return siting == left || siting == centre ? 0.5 : siting == top_left || siting == top ? 0 : 1;
}

double along(const Point& point, std::size_t axis) {
    return axis == 0 ? point.x : point.y;
}

double reach_of(Shape shape, double width) {
    if (shape == Shape::nearest) return 0.5;
    if (shape == Shape::box) return (width + 1) / 2;
    return width * (shape == Shape::triangle ? 1 : shape == Shape::lanczos ? 3 : 2);
}

/// One axis of a layer, and the axis of a grid that it becomes.
class AxisPair {
public:
    AxisPair(const Pass& pass, const Layer& layer, std::size_t axis, const FieldChoice& fields)
        : pass_(pass),
          layer_(layer),
          axis_(axis),
          target_axis_(pass.mapping.swaps_axes ? 1 - axis : axis),
          source_(pass.source, layer.kind(), axis, fields.source),
          target_(pass.target, layer.grid, target_axis_, fields.target),
          shape_(layer.takes_one_tap[axis] ? Shape::nearest : pass.filter.shape) {
        if (!fields.source || axis == 0) return;
        // Where the picture has no row of this field, the other stands in.
        if (source_.covering(pass.filtered[axis]).empty())
            source_ = {pass.source, layer.kind(), axis, 1 - *fields.source};
        if (pass.field_rule != FieldRule::apart) return;
        const bool is_odd = (*fields.source != 0) != (pass.filtered_fields != pass.source.fields);
        field_shift_ = (is_odd != pass.is_mirrored[axis] ? -0.5 : 0.5) * (1 / std::abs(scale()) - 1);
    }

    const Sampling& source() const { return source_; }
    /// Source samples for each of the grid's; negative where the axis is mirrored.
    double step() const { return target_.pitch() / (scale() * source_.pitch()); }

    /// Where a sample of the grid lies among the source's. The nearest sample is the one that covers it.
    double centre(std::ptrdiff_t sample) const {
        const double position =
            (target_.position(sample) - along(pass_.mapping.offset, target_axis_)) / scale() + field_shift_;
        if (shape_ != Shape::nearest) return (position - source_.position(0)) / source_.pitch();
        // On the border of two it is the later one, as the filter sees them. This is far more than any rounding.
        const double tie_break = pass_.is_mirrored[axis_] ? -0x1p-23 : 0x1p-23;
        return (position - source_.middle(0)) / source_.pitch() + tie_break;
    }

    AxisJob job() const {
        const Span shown = target_.covering(mapped(pass_.filtered, pass_.mapping)[target_axis_]);
        const double stride = std::abs(step());
        // Blurred chroma that stays on its own samples needs no other filter.
        const bool stays = layer_.is_smoothed && stride == 1 && centre(0) == std::floor(centre(0));
        AxisJob job{.shape = stays ? Shape::nearest : shape_, .edges = pass_.filter.edges};
        const double width = shape_ == Shape::box ? stride : pass_.filter.widens ? std::max(stride, 1.0) : 1;
        const double reach = reach_of(job.shape, width);
        job.step = std::llround(std::ldexp(step(), fraction_bits));
        if (!shown.empty()) {
            job.first_shown = static_cast<std::int32_t>(shown.first);
            job.last_shown = static_cast<std::int32_t>(shown.end - 1);
            const std::int64_t start = std::llround(std::ldexp(centre(shown.first) - reach, fraction_bits));
            job.origin = static_cast<std::uint64_t>(start) -
                         static_cast<std::uint64_t>(job.step) * static_cast<std::uint64_t>(shown.first);
        }
        job.reach = static_cast<float>(reach);
        job.unit = static_cast<float>(shape_ == Shape::box ? width : 1 / width);
        job.taps = static_cast<std::int32_t>(std::ceil(2 * reach - 1e-9));

        std::tie(job.blurred_lowest, job.blurred_highest) = readable(pass_.filtered);
        std::tie(job.lowest, job.highest) = readable(layer_.is_smoothed ? pass_.smoothed : pass_.filtered);
        if (layer_.is_smoothed) {
            const double distance = source_.pitch() / pass_.smooth->sigma;
            job.blur_reach =
                static_cast<std::int32_t>(std::ceil(static_cast<double>(pass_.smooth->radius) / source_.pitch()));
            job.blur_exponent = static_cast<float>(std::max(-distance * distance / 2 * std::numbers::log2e, -1000.0));
        }
        return job;
    }

private:
    double scale() const { return along(pass_.mapping.scale, target_axis_); }

    /// The lowest and highest samples.
    std::pair<std::int32_t, std::int32_t> readable(const Box& pixels) const {
        const Span samples = source_.covering(pixels[axis_]);
        const std::ptrdiff_t highest = std::max<std::ptrdiff_t>(samples.end - 1, 0);
        return {static_cast<std::int32_t>(std::min(samples.first, highest)), static_cast<std::int32_t>(highest)};
    }

    const Pass& pass_;
    const Layer& layer_;
    std::size_t axis_;
    std::size_t target_axis_;
    Sampling source_;
    Sampling target_;
    Shape shape_;
    double field_shift_ = 0;
};

}  // namespace

Sampling::Sampling(const Surface& surface, std::size_t kind, std::size_t axis, std::optional<std::size_t> parity)
    : step_(static_cast<std::ptrdiff_t>(surface.step(kind, axis))),
      total_(static_cast<std::ptrdiff_t>(surface.samples(kind, axis))),
      fields_(axis == 1 && parity ? 2 : 1),
      parity_(axis == 1 ? static_cast<std::ptrdiff_t>(parity.value_or(0)) : 0),
      site_(site_along(surface.siting, axis) * static_cast<double>(step_ - 1)) {}

Span Sampling::covering(Span pixels) const {
    const Span rows{ceil_divided(pixels.first - parity_, fields_), ceil_divided(pixels.end - parity_, fields_)};
    if (rows.empty()) return {};
    // A field's last row may lack a row of chroma, and then has the one before.
    const std::ptrdiff_t last = std::min(floor_divided(rows.end - 1, step_), count() - 1);
    const bool is_on_surface = rows.first * fields_ + parity_ < total_ * step_;
    const std::ptrdiff_t first = floor_divided(rows.first, step_);
    return {std::max<std::ptrdiff_t>(is_on_surface ? std::min(first, last) : first, 0), last + 1};
}

double AxisJob::stride() const {
    return std::ldexp(static_cast<double>(std::abs(step)), -fraction_bits);
}

FilterJob filter_job(const Pass& pass, const Layer& layer, const FieldChoice& fields) {
    const AxisPair across(pass, layer, 0, fields);
    const AxisPair down(pass, layer, 1, fields);
    return {across.job(), down.job(), static_cast<std::int32_t>(across.source().count()),
            static_cast<std::int32_t>(down.source().parity())};
}

RepeatingWeights run_weights(const Pass& pass, const Layer& layer) {
    const AxisPair axis(pass, layer, 0, {});
    const auto up = static_cast<std::ptrdiff_t>(std::max(1 / axis.step(), 1.0));
    const auto down = static_cast<std::ptrdiff_t>(std::max(axis.step(), 1.0));
    const bool is_nearest = layer.takes_one_tap[0];
    const std::ptrdiff_t lead = is_nearest ? 0 : down - 1 + static_cast<std::ptrdiff_t>(layer.kind());
    const std::ptrdiff_t taps = down + 2 * lead;

    // The sample under the output's first pixel keeps the reads aligned, if the filter's reach allows it.
    auto first = static_cast<std::ptrdiff_t>(std::floor(-pass.mapping.offset.x / axis.source().pitch()));
    if (axis.centre(up - 1) > static_cast<double>(first + down)) ++first;
    RepeatingWeights made{static_cast<std::int32_t>(first)};
    for (std::ptrdiff_t i = 0; i < up * taps; ++i) {
        const double distance = std::abs(static_cast<double>(first - lead + i % taps) - axis.centre(i / taps));
        const auto width = static_cast<double>(down);
        const double weight = is_nearest ? (distance < 0.5 ? 1 : 0) : std::max(1 - distance / width, 0.0) / width;
        made.weights.at(static_cast<std::size_t>(i)) = static_cast<float>(weight);
    }
    return made;
}

RepeatingWeights bell_weights(const FilterJob& filter) {
    RepeatingWeights made;
    constexpr std::size_t half_bell = 7;
    for (const std::size_t axis : {0, 1}) {
        const AxisJob& job = axis == 0 ? filter.across : filter.down;
        std::array<double, half_bell> heights{};
        for (int i = 0; i <= job.blur_reach; ++i)
            heights.at(i) = std::exp2(static_cast<double>(job.blur_exponent) * i * i);
        const double total = 2 * std::accumulate(heights.begin(), heights.end(), 0.0) - heights[0];
        for (std::size_t i = 0; i < half_bell; ++i)
            made.weights[half_bell * axis + i] = static_cast<float>(heights[i] / total);
    }
    return made;
}

}  // namespace rondo::video::fusion

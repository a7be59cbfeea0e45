#include "video/light/tone_curve.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "video/light/curves.hpp"

namespace rondo::video::fusion {

namespace {

constexpr std::size_t tone_terms = 8;
using Polynomial = std::array<double, tone_terms>;

/// The one through these points, lowest term first, by divided differences.
Polynomial interpolated(const Polynomial& places, Polynomial values) {
    for (std::size_t order = 1; order < tone_terms; ++order) {
        for (std::size_t i = tone_terms - 1; i >= order; --i)
            values[i] = (values[i] - values[i - 1]) / (places[i] - places[i - order]);
    }
    for (std::size_t place = tone_terms - 1; place-- > 0;) {
        for (std::size_t i = place; i + 1 < tone_terms; ++i) values[i] -= places[place] * values[i + 1];
    }
    return values;
}

}  // namespace

std::vector<float> tone_curve(double from_nits, double to_nits) {
    std::vector<float> numbers(2 + tone_terms);
    if (from_nits < 1.0001 * to_nits) return numbers;

    // On PQ's scale: straight up to a knee, and then a spline that reaches the new peak, level, at the old one.
    const double old_peak = signal_of(Transfer::pq, from_nits / reference_white_nits);
    const double new_peak = signal_of(Transfer::pq, to_nits / reference_white_nits);
    const double knee = std::max(1.5 * new_peak - 0.5 * old_peak, 0.0);
    const double run = old_peak - knee;
    const double rise = new_peak - knee;

    Polynomial places{};
    Polynomial values{};
    for (std::size_t i = 0; i < tone_terms; ++i) {
        // Chebyshev's nodes, with one at the peak.
        const double t = places[i] = (1 + std::cos(std::numbers::pi * static_cast<double>(i) / (tone_terms - 0.5))) / 2;
        const double spline = knee + t * (run + t * (3 * rise - 2 * run + t * (run - 2 * rise)));
        const double gain = light_of(Transfer::pq, spline) / light_of(Transfer::pq, knee + t * run);
        values[i] = (std::pow(gain, 0.25) - 1) / (t * t);
    }
    numbers[0] = static_cast<float>(1 / run);
    numbers[1] = static_cast<float>(-knee / run);
    std::ranges::transform(interpolated(places, values), numbers.rbegin(),
                           [](double value) { return static_cast<float>(value); });
    return numbers;
}

}  // namespace rondo::video::fusion

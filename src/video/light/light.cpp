#include "video/light/light.hpp"

#include <algorithm>

#include "video/chain/colour_models.hpp"
#include "video/light/curves.hpp"
#include "video/light/primaries.hpp"

namespace rondo::video::fusion {

namespace {

Compute light_step(std::string_view function, std::initializer_list<double> numbers, Terms terms = colour_terms) {
    Compute step{"light.cl", function, {}, terms, curve_table};
    for (const double number : numbers) step.numbers.push_back(static_cast<float>(number));
    return step;
}

Compute gain_by_luminance(float curve, Primaries primaries) {
    const auto [r, g, b] = luminance_shares(primaries);
    return light_step("gain_by_luminance", {r, g, b, curve});
}

/// The curve of ITU-R BT.2390, on PQ's scale with black at 0: straight up to a knee, and then a spline that reaches the
/// new peak, level, at the old one.
Compute tone_curve(double from_nits, double to_nits) {
    const double old_peak = signal_of(Transfer::pq, std::max(from_nits, to_nits) / reference_white_nits);
    const double new_peak = signal_of(Transfer::pq, to_nits / reference_white_nits);
    const double knee = std::max(1.5 * new_peak - 0.5 * old_peak, 0.0);
    const double run = old_peak - knee;
    const double rise = new_peak - knee;
    const double per_run = run > 1e-6 ? 1 / run : 0;
    return light_step(
        "tone_map", {place_of_signal(Transfer::pq), place_of_light(Transfer::pq), light_of(Transfer::pq, knee), per_run,
                     -knee * per_run, knee, run, 3 * rise - 2 * run, run - 2 * rise});
}

}  // namespace

Light::Light(const Colour& colour)
    : primaries(colour.primaries),
      transfer(colour.transfer == Transfer::unspecified ? Transfer::bt1886 : colour.transfer),
      peak_nits(colour.peak_nits) {
    const bool has_hdr_curve = transfer == Transfer::pq || transfer == Transfer::hlg;
    if (primaries == Primaries::unspecified) primaries = has_hdr_curve ? Primaries::bt2020 : Primaries::bt709;
    if (peak_nits == 0) peak_nits = has_hdr_curve ? nominal_peak_nits : reference_white_nits;
    peak_nits = std::min(peak_nits, most_nits(transfer));
}

double most_nits(Transfer transfer) {
    if (transfer == Transfer::pq || transfer == Transfer::linear) return max_peak_nits;
    return transfer == Transfer::hlg ? nominal_peak_nits : reference_white_nits;
}

ColourMatrix matrix_for(Primaries primaries) {
    if (primaries == Primaries::bt601_525 || primaries == Primaries::bt601_625) return ColourMatrix::bt601;
    return primaries == Primaries::bt2020 ? ColourMatrix::bt2020 : ColourMatrix::bt709;
}

void change_light(Lowering& picture, const Light& from, const Light& to, bool is_unbounded) {
    if (from.transfer != Transfer::linear)
        picture.add(light_step("signal_to_light", {place_of_light(from.transfer)}, own_terms));
    if (from.transfer == Transfer::hlg) picture.add(gain_by_luminance(place_of_display_gain(), from.primaries));

    const bool changes_gamut = from.primaries != to.primaries;
    if (changes_gamut) picture.add(between_primaries(from.primaries, to.primaries));
    if (changes_gamut && !is_unbounded) {
        const auto [r, g, b] = luminance_shares(to.primaries);
        picture.add(
            Compute{"light.cl", "fit_gamut", {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b)}});
    }
    // Whether there is a curve goes by the transfers where it can, so that another peak needs no other kernel.
    const bool holds_less = from.is_hdr() && most_nits(to.transfer) < most_nits(from.transfer);
    const bool is_sdr = most_nits(to.transfer) == reference_white_nits;
    if (holds_less || to.peak_nits < from.peak_nits || (changes_gamut && is_sdr))
        picture.add(tone_curve(from.peak_nits, to.peak_nits));

    if (to.transfer == Transfer::hlg) picture.add(gain_by_luminance(place_of_scene_gain(), to.primaries));
    if (to.transfer == Transfer::linear) return;
    picture.add(light_step("light_to_signal", {place_of_signal(to.transfer), light_of(to.transfer, 1)}, own_terms));
}

Values sdr_colour_in(const FrameFormat& format, const std::array<float, 3>& rgb) {
    Values colour{rgb[0], rgb[1], rgb[2], 1};
    if (const Light light(format.colour); light.is_hdr() || light.is_wide() || light.transfer == Transfer::linear) {
        const auto each = [&](auto change) {
            std::transform(colour.begin(), colour.begin() + 3, colour.begin(), change);
        };
        each([](double signal) { return light_of(Transfer::bt1886, std::max(signal, 0.0)); });
        if (light.is_wide()) colour = between_primaries(Primaries::bt709, light.primaries)(colour);
        const auto [r, g, b] = luminance_shares(light.primaries);
        const double luminance = r * colour[0] + g * colour[1] + b * colour[2];
        const double gain = light.transfer == Transfer::hlg && luminance > 0 ? hlg_scene_gain(luminance) : 1;
        each([&](double value) { return signal_of(light.transfer, std::max(value * gain, 0.0)); });
    }
    // Under any matrix, a grey has no chroma.
    if (!is_rgb(format) && rgb[0] == rgb[1] && rgb[1] == rgb[2]) return {colour[1], 0, 0, 1};
    return from_rgb(format)(colour);
}

}  // namespace rondo::video::fusion

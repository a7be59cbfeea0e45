#include "video/light/light.hpp"

#include <algorithm>

#include "video/chain/colour_models.hpp"
#include "video/light/curves.hpp"
#include "video/light/primaries.hpp"
#include "video/light/tone_curve.hpp"

namespace rondo::video::fusion {

namespace {

Compute curve_step(std::string_view function, std::vector<float> numbers, const std::vector<float>& more = {}) {
    numbers.insert(numbers.end(), more.begin(), more.end());
    return {"light.cl", function, std::move(numbers), colour_terms, curve_table};
}

std::vector<float> share_numbers(Primaries primaries) {
    const auto [r, g, b] = luminance_shares(primaries);
    return {static_cast<float>(r), static_cast<float>(g), static_cast<float>(b)};
}

Compute curve_step(std::string_view function, const LightCurve& curve, const std::vector<float>& more = {}) {
    return curve_step(function, std::vector{curve.place, curve.scale}, more);
}

/// To display light; with a `tone` curve, through that.
void add_decoding(Lowering& picture, const Light& from, const std::vector<float>& tone) {
    const auto own_curve = [&] { return std::vector{place_of_light(from.transfer)}; };
    if (from.transfer == Transfer::pq && !tone.empty())
        return picture.add(curve_step("pq_to_tone_mapped_light", own_curve(), tone));
    if (from.transfer != Transfer::linear) picture.add(curve_step("signal_to_light", own_curve()));
    if (from.transfer == Transfer::hlg)
        picture.add(curve_step("gain_by_luminance", display_gain_curve(), share_numbers(from.primaries)));
    if (!tone.empty()) picture.add(curve_step("tone_map", signal_curve(Transfer::pq), tone));
}

}  // namespace

Light::Light(const Colour& colour)
    : primaries(colour.primaries),
      transfer(colour.transfer == Transfer::unspecified ? Transfer::bt1886 : colour.transfer),
      peak_nits(colour.peak_nits) {
    const bool has_hdr_curve = transfer == Transfer::pq || transfer == Transfer::hlg;
    if (primaries == Primaries::unspecified) primaries = has_hdr_curve ? Primaries::bt2020 : Primaries::bt709;
    if (peak_nits == 0 || most_nits(transfer) == reference_white_nits)
        peak_nits = has_hdr_curve ? nominal_peak_nits : reference_white_nits;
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
    // Whether there is a curve goes by the transfers where it can, so that another peak needs no other kernel.
    const bool holds_less = from.is_hdr() && most_nits(to.transfer) < most_nits(from.transfer);
    const bool maps_tones = holds_less || to.peak_nits < from.peak_nits;
    add_decoding(picture, from, maps_tones ? tone_curve(from.peak_nits, to.peak_nits) : std::vector<float>());

    const bool changes_gamut = from.primaries != to.primaries;
    if (changes_gamut) picture.add(between_primaries(from.primaries, to.primaries));
    if (maps_tones || (changes_gamut && !is_unbounded)) {
        Compute fitting{"light.cl", "fit_gamut", share_numbers(to.primaries)};
        const double peak_nits = maps_tones || !to.is_hdr() ? to.peak_nits : most_nits(to.transfer);
        fitting.numbers.insert(fitting.numbers.begin(), static_cast<float>(peak_nits / reference_white_nits));
        picture.add(std::move(fitting));
    }

    if (to.transfer == Transfer::hlg)
        picture.add(curve_step("gain_by_luminance", scene_gain_curve(), share_numbers(to.primaries)));
    if (to.transfer != Transfer::linear) picture.add(curve_step("light_to_signal", signal_curve(to.transfer)));
}

ConvertOptions conversion_to(const Colour& from, const Colour& to) {
    const auto is_plain = [](const Light& light) {
        return !light.is_hdr() && !light.is_wide() && light.transfer != Transfer::linear;
    };
    const Light light(to);
    if (is_plain(Light(from)) && is_plain(light)) return {to.matrix, to.range, to.siting};
    return {to.matrix,       to.range,       to.siting,
            light.primaries, light.transfer, light.is_hdr() ? static_cast<float>(light.peak_nits) : 0};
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

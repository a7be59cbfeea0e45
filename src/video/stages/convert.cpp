#include <algorithm>

#include "video/chain/colour_models.hpp"
#include "video/chain/stage.hpp"
#include "video/format_checks.hpp"
#include "video/light/light.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption convert_options[] = {
    {"pixels", "", "a pixel format, by Rondo's name or FFmpeg's"},
    {"matrix", automatic, "bt601, bt709, bt2020 or ycgco"},
    {"range", automatic, "limited or full"},
    {"siting", automatic, "left, centre, top_left, top, bottom_left or bottom"},
    {"primaries", automatic, "bt709, bt601_525, bt601_625, bt2020, dci_p3 or display_p3"},
    {"transfer", automatic, "bt1886, srgb, linear, gamma22, gamma28, pq, hlg, or keep"},
    {"peak_nits", "0", "for HDR, the peak to tone-map down to"},
};

extern const StageKind convert_kind{
    {"convert",
     "Changes the pixel format and the colour. To RGB or 8 bits, the last one makes HDR and wide gamuts SDR.",
     convert_options},
    [](const Chain& chain, const GivenOptions& given) {
        PixelFormat pixels{};
        try {
            pixels = pixel_format_named(given["pixels"].text());
        } catch (const InvalidArgument& error) {
            given["pixels"].complain(error.what());
        }
        return chain.convert(
            pixels,
            ConvertOptions{given["matrix"].optional_named<ColourMatrix>(), given["range"].optional_named<ColourRange>(),
                           given["siting"].optional_named<ChromaSiting>(),
                           given["primaries"].optional_named<Primaries>().value_or(Primaries{}),
                           given["transfer"].optional_named<Transfer>("keep").value_or(Transfer{}),
                           given["peak_nits"].number<float>(), given["transfer"].is("keep")});
    }};

struct Conversion : ConvertOptions {
    PixelFormat pixels;
};

struct ConvertStage : StageOf<Conversion, convert_kind> {
    using StageOf::StageOf;

    std::optional<PixelFormat> pixels() const override { return options.pixels; }

    std::vector<std::string> values(Parameters) const override {
        return {std::string(pixel_info(options.pixels).name),
                text_of(options.matrix),
                text_of(options.range),
                text_of(options.siting),
                text_of(options.primaries),
                options.keeps_transfer ? "keep" : text_of(options.transfer),
                text_of(options.peak_nits)};
    }

    void lower(Lowering& picture) const override {
        const FrameFormat before = picture.format;
        FrameFormat after = before;
        after.pixels = options.pixels;
        after.colour = colour_after(picture);
        if (!picture.has_light() && pixel_info(before.pixels).model == ColourModel::yuv && is_rgb(after)) {
            detail::refuse(
                "Chain: normalise comes before the conversion of {} to RGB, so it would work on Y, U and V; put "
                "convert first, and normalise after it",
                pixel_info(before.pixels).name);
        }

        const Light from = light_of(before.colour);
        const Light to = light_of(after.colour);
        if (from.primaries == to.primaries && from.transfer == to.transfer && from.peak_nits <= to.peak_nits) {
            picture.add(recoding(before, after));
            if (!picture.has_light() && !(is_rgb(before) && is_rgb(after))) picture.black_and_white.reset();
        } else {
            if (!picture.has_light()) {
                detail::refuse(
                    "Chain: normalise comes before a change of light, from {} to {}; put convert first, and normalise "
                    "after it",
                    to_string(before), to_string(after));
            }
            picture.add(to_rgb(before));
            const bool is_unbounded = to.transfer == Transfer::linear && !stores_integers(picture);
            change_light(picture, from, to, is_unbounded);
            picture.add(from_rgb(after));
            if (is_unbounded) picture.black_and_white.reset();
        }
        // Linear light may be far brighter than white.
        if (to.transfer == Transfer::linear && to.is_hdr()) picture.black_and_white.reset();
        picture.format = after;
    }

private:
    /// With a named matrix, one kernel serves frames that have it already and those that do not.
    Affine recoding(FrameFormat before, FrameFormat after) const {
        Affine map = conversion(before, after);
        if (!options.matrix || is_rgb(before) || is_rgb(after)) return map;
        before.colour.matrix = ColourMatrix::bt601;
        after.colour.matrix = ColourMatrix::bt709;
        map.terms |= conversion(before, after).terms;
        return map;
    }

    bool stores_integers(const Lowering& picture) const {
        return picture.sets_final_pixels() && pixel_info(options.pixels).has_integers();
    }

    /// BT.601's primaries count as BT.709's, unless this stage names some.
    Light light_of(const Colour& colour) const {
        Light light(colour);
        if (options.primaries == Primaries::unspecified && !light.is_wide()) light.primaries = Primaries::bt709;
        return light;
    }

    /// The primaries and the transfer that are named, or that the result gets by default.
    Colour chosen_light(const Lowering& picture) const {
        const Light from(picture.format.colour);
        const PixelInfo& last = pixel_info(picture.final_pixels());
        const bool is_for_sdr = (last.model == ColourModel::rgb || last.bits == 8) && !options.keeps_transfer;
        const bool names_primaries = options.primaries != Primaries::unspecified;
        const bool names_transfer = options.transfer != Transfer::unspecified;

        Colour colour = picture.format.colour;
        if (names_primaries) colour.primaries = options.primaries;
        if (names_transfer) colour.transfer = options.transfer;
        if (is_for_sdr && picture.decides_light() && !names_transfer) {
            const bool narrows = from.is_wide() && (!names_primaries || !Light(colour).is_wide());
            // Eight bits of linear light would show bands.
            const bool needs_curve =
                from.transfer == Transfer::linear && last.bits == 8 && pixel_info(picture.format.pixels).bits > 8;
            if (from.is_hdr() || narrows || needs_curve) colour.transfer = Transfer::bt1886;
        }
        const bool becomes_sdr =
            most_nits(Light(colour).transfer) == reference_white_nits && (picture.decides_light() || names_transfer);
        if (is_for_sdr && becomes_sdr && !names_primaries && (from.is_hdr() || from.is_wide()))
            colour.primaries = Primaries::bt709;
        // What unspecified primaries count as goes by the transfer.
        if (colour.primaries == Primaries::unspecified && Light(colour).primaries != from.primaries)
            colour.primaries = from.primaries;
        return colour;
    }

    Colour colour_after(const Lowering& picture) const {
        const Light from(picture.format.colour);
        Colour colour = chosen_light(picture);
        const Light to(colour);
        // Integers hold no linear light above white.
        const bool ends_at_white = to.transfer == Transfer::linear && stores_integers(picture);
        const double most = ends_at_white ? reference_white_nits : most_nits(to.transfer);
        if (options.peak_nits != 0) {
            colour.peak_nits = most > reference_white_nits ? std::min(options.peak_nits, static_cast<float>(most)) : 0;
        } else if (to.transfer != from.transfer || ends_at_white) {
            // Linear floats may hold any light, unless they say their peak.
            const bool has_peak =
                from.is_hdr() || (from.transfer != Transfer::linear && to.transfer != Transfer::linear);
            colour.peak_nits =
                has_peak && most > reference_white_nits ? static_cast<float>(std::min(from.peak_nits, most)) : 0;
        }

        const bool has_new_primaries = light_of(colour).primaries != light_of(picture.format.colour).primaries;
        if (has_new_primaries || (from.is_hdr() && !Light(colour).is_hdr())) colour.matrix = matrix_for(to.primaries);
        colour.matrix = options.matrix.value_or(colour.matrix);
        colour.range = options.range.value_or(colour.range);
        colour.siting = options.siting.value_or(colour.siting);
        return colour;
    }
};

}  // namespace fusion

Chain Chain::convert(PixelFormat pixels, const std::optional<Colour>& colour) const {
    if (!colour) return convert_with(pixels, {});
    return convert_with(pixels, {colour->matrix, colour->range, colour->siting, colour->primaries, colour->transfer,
                                 colour->peak_nits});
}

Chain Chain::convert_with(PixelFormat pixels, const ConvertOptions& options) const {
    const Colour named{options.matrix.value_or(ColourMatrix{}),
                       options.range.value_or(ColourRange{}),
                       options.siting.value_or(ChromaSiting{}),
                       options.primaries,
                       options.transfer,
                       options.peak_nits};
    check_format("Chain::convert", {pixels, 0, 0, named});
    if (pixel_info(pixels).model == ColourModel::bayer) {
        detail::refuse("Chain::convert: {} is a sensor's mosaic, which a chain reads and cannot make; use rgb or rgb48",
                       pixel_info(pixels).name);
    }
    if (options.keeps_transfer && options.transfer != Transfer::unspecified) {
        detail::refuse("Chain::convert: the transfer cannot both be kept and become {}", name_of(options.transfer));
    }
    return then(std::make_shared<fusion::ConvertStage>(fusion::Conversion{options, pixels}));
}

}  // namespace rondo::video

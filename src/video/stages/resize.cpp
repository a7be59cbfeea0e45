#include <algorithm>
#include <cmath>

#include "video/chain/stage.hpp"
#include "video/light/light.hpp"
#include "video/presentation.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption filter_option{"filter", "bilinear", "nearest, bilinear, bicubic, bicubic_sharp, lanczos or area"};
constexpr StageOption antialias_option{"antialias", "true",
                                       "widens the filter when shrinking, so that every pixel counts"};
constexpr StageOption edges_option{"edges", automatic, "what lies beyond the picture: mirrored, repeated or ignored"};

constexpr StageOption resize_options[] = {
    {"size", "", "the new width and height, as 640x360; a side of 0 keeps the shape"},
    filter_option,
    antialias_option,
    edges_option,
};

constexpr StageOption letterbox_options[] = {
    {"size", "", "the new width and height, as 640x640"},
    filter_option,
    antialias_option,
    edges_option,
    {"fill", "0/0/0", "R, G and B of the bars, from 0 to 1"},
    {"centred", "true", "otherwise the picture lies at the top left"},
};

extern const StageKind resize_kind{{"resize", "Scales the picture. Pixel centres keep their places.", resize_options},
                                   [](const Chain& chain, const GivenOptions& given) {
                                       const auto [width, height] = given["size"].size();
                                       if (width == 0 && height == 0)
                                           given["size"].refuse("above 0 on at least one side");
                                       return chain.resize(
                                           width, height,
                                           {given["filter"].named<ResizeFilter>(), given["antialias"].flag(),
                                            given["edges"].optional_named<ResizeEdges>()});
                                   }};

extern const StageKind letterbox_kind{
    {"letterbox", "Scales to the largest picture of the shown shape that fits, and fills the rest.", letterbox_options},
    [](const Chain& chain, const GivenOptions& given) {
        const auto [width, height] = given["size"].size();
        if ((width == 0) != (height == 0)) given["size"].refuse("above 0 on both sides: resize keeps a shape");
        return chain.letterbox(
            width, height,
            {given["filter"].named<ResizeFilter>(), given["antialias"].flag(), given["fill"].triple(),
             given["centred"].flag(), given["edges"].optional_named<ResizeEdges>()});
    }};

struct Scaling {
    std::size_t width;
    std::size_t height;
    ResizeOptions filtering;

    void check(const char* action) const {
        check_named(action, filtering.filter, filtering.edges.value_or(ResizeEdges{}));
        check_size(action, width, height);
    }

    std::vector<std::string> values() const {
        return {size_text(width, height), text_of(filtering.filter), text_of(filtering.antialias),
                text_of(filtering.edges)};
    }

    /// With a side of 0 at the length that keeps the shape which `format` is shown in, to the nearest pixel.
    Scaling in_shape_of(const FrameFormat& format) const {
        const bool has_aspect = format.pixel_aspect.is_specified();
        const double across = static_cast<double>(format.width) * (has_aspect ? format.pixel_aspect.width : 1);
        const double down = static_cast<double>(format.height) * (has_aspect ? format.pixel_aspect.height : 1);
        const auto rounded = [](double length) {
            return static_cast<std::size_t>(std::clamp(std::round(length), 1.0, 1e15));
        };
        return {width != 0 ? width : rounded(static_cast<double>(height) * across / down),
                height != 0 ? height : rounded(static_cast<double>(width) * down / across), filtering};
    }

    void fit_region(Lowering& picture, const RegionFit& fit) const {
        picture.add(Sample{width, height, fit, Filter::of(filtering), {}, fit.bars});
    }

    void lower(Lowering& picture, FieldRule fields) const {
        const Point scale{static_cast<double>(width) / static_cast<double>(picture.format.width),
                          static_cast<double>(height) / static_cast<double>(picture.format.height)};
        picture.add(Resample{width, height, scale, Filter::of(filtering), fields});
    }
};

struct ResizeStage : StageOf<Scaling, resize_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override { return options.values(); }

    void lower(Lowering& picture) const override {
        picture.check_has_pixels("resize");
        const FrameFormat before = picture.format;
        if (before.empty()) return;
        if (picture.is_region()) {
            if (options.width == 0 || options.height == 0) {
                detail::refuse("Chain: a resize that keeps the shape gives regions no fixed size; use a letterbox");
            }
            picture.format.pixel_aspect = {};
            return options.fit_region(picture, {});
        }
        const Scaling scaling = options.in_shape_of(before);
        if (picture.has_real_size()) check_size("Chain: a resize that keeps the shape", scaling.width, scaling.height);

        // Planar floats are for a network, which takes a progressive picture.
        const bool is_for_network =
            scaling.height != before.height && !pixel_info(picture.final_pixels()).has_integers();
        scaling.lower(picture, is_for_network ? FieldRule::first : FieldRule::in_place);
        if (!before.pixel_aspect.is_specified()) return;
        picture.format.pixel_aspect =
            options.width == 0 || options.height == 0
                ? PixelAspect{1, 1}
                : stretched(before.pixel_aspect, before.width * scaling.height, before.height * scaling.width);
    }
};

struct Letterboxing : Scaling {
    std::array<float, 3> fill;
    bool centred;
};

struct LetterboxStage : StageOf<Letterboxing, letterbox_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override {
        std::vector<std::string> all = options.values();
        all.insert(all.end(), {text_of(options.fill), text_of(options.centred)});
        return all;
    }

    void lower(Lowering& picture) const override {
        const std::size_t width = options.width;
        const std::size_t height = options.height;
        if (width != 0 && height != 0) picture.check_has_pixels("resize");
        if (picture.is_region()) {
            const double centring = options.centred ? 0.5 : 0;
            options.fit_region(
                picture,
                {RegionFit::Kind::in_shape, {centring, centring}, {}, sdr_colour_in(picture.format, options.fill)});
        } else if (width == 0 || height == 0 || picture.format.empty()) {
            return picture.add(Window{0, 0, width, height});
        } else {
            fit_frame(picture);
        }
        if (picture.format.pixel_aspect.is_specified()) picture.format.pixel_aspect = {1, 1};
    }

private:
    void fit_frame(Lowering& picture) const {
        const std::size_t width = options.width;
        const std::size_t height = options.height;
        Scaling inner = Scaling{width, 0, options.filtering}.in_shape_of(picture.format);
        const Scaling tall = Scaling{0, height, options.filtering}.in_shape_of(picture.format);
        if (inner.height > height || (inner.height == height && tall.width < width)) inner = tall;
        inner.lower(picture, FieldRule::first);
        const auto bar = [&](std::size_t spare) {
            return options.centred ? static_cast<std::ptrdiff_t>(spare / 2) : 0;
        };
        picture.add(Window{-bar(width - inner.width), -bar(height - inner.height), width, height,
                           sdr_colour_in(picture.format, options.fill)});
    }
};

}  // namespace fusion

Chain Chain::resize(std::size_t width, std::size_t height, const ResizeOptions& options) const {
    const fusion::Scaling scaling{width, height, options};
    scaling.check("Chain::resize");
    return width == 0 && height == 0 ? crop({}) : then(std::make_shared<fusion::ResizeStage>(scaling));
}

Chain Chain::letterbox(std::size_t width, std::size_t height, const LetterboxOptions& options) const {
    const fusion::Letterboxing boxing{
        {width, height, {options.filter, options.antialias, options.edges}}, options.fill, options.centred};
    boxing.check("Chain::letterbox");
    fusion::check_fill("Chain::letterbox", options.fill);
    return then(std::make_shared<fusion::LetterboxStage>(boxing));
}

}  // namespace rondo::video

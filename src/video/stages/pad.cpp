#include "video/chain/stage.hpp"
#include "video/light/light.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption pad_options[] = {
    {"size", "", "the new width and height, as 1920x1080"},
    {"x", automatic, "the picture's left edge; by default it is centred"},
    {"y", automatic, "its top edge"},
    {"fill", "0/0/0", "R, G and B around it, from 0 to 1"},
};

extern const StageKind pad_kind{{"pad", "Puts the picture, as it is, into a larger one.", pad_options},
                                [](const Chain& chain, const GivenOptions& given) {
                                    const auto [width, height] = given["size"].size();
                                    return chain.pad(
                                        width, height,
                                        {given["x"].optional_number<std::size_t>(),
                                         given["y"].optional_number<std::size_t>(), given["fill"].triple()});
                                }};

struct Padding : PadOptions {
    std::size_t width;
    std::size_t height;
};

struct PadStage : StageOf<Padding, pad_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override {
        return {size_text(options.width, options.height), text_of(options.x), text_of(options.y),
                text_of(options.fill)};
    }

    void lower(Lowering& picture) const override {
        const FrameFormat& format = picture.format;
        if (options.width != 0 && options.height != 0) picture.check_has_pixels("pad");
        if (picture.is_region()) {
            const RegionFit fit{
                RegionFit::Kind::as_it_is,
                {options.x ? 0 : 0.5, options.y ? 0 : 0.5},
                {static_cast<double>(options.x.value_or(0)), static_cast<double>(options.y.value_or(0))},
                sdr_colour_in(format, options.fill)};
            return picture.add(Sample{options.width, options.height, fit, Filter::two_taps(), {}, fit.bars});
        }
        const std::size_t spare_width = options.width - std::min(format.width, options.width);
        const std::size_t spare_height = options.height - std::min(format.height, options.height);
        const std::size_t x = options.x.value_or(spare_width / 2);
        const std::size_t y = options.y.value_or(spare_height / 2);
        if (picture.has_real_size() && (x + format.width > options.width || y + format.height > options.height)) {
            detail::refuse(
                "Chain: the picture is {}x{} at that stage, so at ({}, {}) it does not fit a pad to {}x{}; use a "
                "letterbox",
                format.width, format.height, x, y, options.width, options.height);
        }
        picture.add(Window{-static_cast<std::ptrdiff_t>(x), -static_cast<std::ptrdiff_t>(y), options.width,
                           options.height, sdr_colour_in(format, options.fill)});
    }
};

}  // namespace fusion

Chain Chain::pad(std::size_t width, std::size_t height, const PadOptions& options) const {
    fusion::check_size("Chain::pad", width, height);
    fusion::check_fill("Chain::pad", options.fill);
    if (options.x > width || options.y > height) {
        detail::refuse("Chain::pad: ({}, {}) lies outside {}x{}", options.x.value_or(0), options.y.value_or(0), width,
                       height);
    }
    return then(std::make_shared<fusion::PadStage>(fusion::Padding{options, width, height}));
}

}  // namespace rondo::video

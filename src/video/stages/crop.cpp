#include "video/chain/stage.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption crop_options[] = {
    {"size", "", "the part's width and height, as 1280x720"},
    {"x", "0", "its left edge"},
    {"y", "0", "its top edge"},
};

extern const StageKind crop_kind{
    {"crop", "Keeps a part, from any pixel. Later filters see nothing outside it.", crop_options},
    [](const Chain& chain, const GivenOptions& given) {
        const auto [width, height] = given["size"].size();
        return chain.crop({given["x"].number<std::size_t>(), given["y"].number<std::size_t>(), width, height});
    }};

struct CropStage : StageOf<Rectangle, crop_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override {
        return {size_text(options.width, options.height), text_of(options.x), text_of(options.y)};
    }

    void lower(Lowering& picture) const override {
        const auto [x, y, width, height] = options;
        const bool has_size = picture.has_real_size() && !picture.is_region();
        const std::size_t across = has_size ? picture.format.width : max_frame_side;
        const std::size_t down = has_size ? picture.format.height : max_frame_side;
        if (x > across || width > across - x || y > down || height > down - y) {
            detail::refuse("Chain: a crop of {}x{} at ({}, {}) does not fit the picture, which is {}x{} at that stage",
                           width, height, x, y, across, down);
        }
        if (picture.is_region()) {
            picture.check_has_pixels("crop");
            const Point offset{-static_cast<double>(x), -static_cast<double>(y)};
            return picture.add(
                Sample{width, height, RegionFit{RegionFit::Kind::as_it_is, {}, offset}, Filter::two_taps()});
        }
        picture.add(Window{static_cast<std::ptrdiff_t>(x), static_cast<std::ptrdiff_t>(y), width, height});
    }
};

}  // namespace fusion

Chain Chain::crop(const Rectangle& part) const {
    return then(std::make_shared<fusion::CropStage>(part));
}

}  // namespace rondo::video

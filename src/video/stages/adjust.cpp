#include "video/chain/colour_models.hpp"
#include "video/chain/stage.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption adjust_options[] = {
    {"brightness", "0", "added to luma, from -1 to 1"},
    {"contrast", "1", "scales luma about 0.5, from 0 to 100"},
    {"saturation", "1", "scales chroma, from 0 to 100"},
    {"gamma", "1", "luma is then raised to the power of 1 / gamma, from 0.1 to 10"},
};

extern const StageKind adjust_kind{
    {"adjust", "Changes brightness, contrast, saturation and gamma. RGB goes to YUV for it, and back.", adjust_options},
    [](const Chain& chain, const GivenOptions& given) {
        return chain.adjust({given["brightness"].number<float>(), given["contrast"].number<float>(),
                             given["saturation"].number<float>(), given["gamma"].number<float>()});
    }};

struct AdjustStage : StageOf<AdjustOptions, adjust_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override {
        return {text_of(options.brightness), text_of(options.contrast), text_of(options.saturation),
                text_of(options.gamma)};
    }

    void lower(Lowering& picture) const override {
        const auto [brightness, contrast, saturation, gamma] = options;
        const ColourMatrix matrix = picture.format.colour.matrix;
        const Affine to_yuv = is_rgb(picture.format) ? rgb_to_yuv(is_convertible(matrix) ? matrix : ColourMatrix::bt709)
                                                     : Affine::identity();
        Affine levels = Affine::scaling({contrast, saturation, saturation, 1}, {0.5 - 0.5 * contrast + brightness});
        levels.terms = own_terms;  // Also for a factor of 0.
        picture.add(to_yuv.then(levels));
        picture.add(Compute{"adjust.cl", "raise_luma", {1 / gamma}, own_terms});
        picture.add(to_yuv.inverse(to_yuv.terms));
    }
};

}  // namespace fusion

Chain Chain::adjust(const AdjustOptions& options) const {
    fusion::check_between("Chain::adjust", "brightness", options.brightness, -1, 1);
    fusion::check_between("Chain::adjust", "contrast", options.contrast, 0, 100);
    fusion::check_between("Chain::adjust", "saturation", options.saturation, 0, 100);
    fusion::check_between("Chain::adjust", "gamma", options.gamma, 0.1, 10);
    return then(std::make_shared<fusion::AdjustStage>(options));
}

}  // namespace rondo::video

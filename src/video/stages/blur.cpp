#include <cmath>

#include "video/chain/stage.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption blur_options[] = {
    {"sigma", "", "the Gaussian's deviation, in pixels"},
    {"radius", automatic, "the taps on each side, up to 255; by default 3 sigma, rounded up"},
};

extern const StageKind blur_kind{
    {"blur", "A Gaussian, with edges repeated.", blur_options}, [](const Chain& chain, const GivenOptions& given) {
        return chain.blur(given["sigma"].number<double>(), given["radius"].optional_number<std::size_t>());
    }};

struct BlurStage : StageOf<Smooth, blur_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override {
        const bool is_default = static_cast<double>(options.radius) == Smooth::usual_radius(options.sigma);
        return {text_of(options.sigma), is_default ? std::string(automatic) : text_of(options.radius)};
    }

    void lower(Lowering& picture) const override { picture.add(options); }
};

}  // namespace fusion

Chain Chain::blur(double sigma, std::optional<std::size_t> radius) const {
    if (!std::isfinite(sigma) || sigma < 0) {
        detail::refuse("Chain::blur: sigma is {}, but must be finite and not negative", sigma);
    }
    const double reach = radius ? static_cast<double>(*radius) : fusion::Smooth::usual_radius(sigma);
    if (reach > fusion::max_blur_radius) {
        detail::refuse("Chain::blur: the radius is {}, but at most {}; shrink the picture first, or blur it twice",
                       reach, fusion::max_blur_radius);
    }
    if (sigma == 0 || reach == 0) return *this;
    return then(std::make_shared<fusion::BlurStage>(fusion::Smooth{sigma, static_cast<std::size_t>(reach)}));
}

}  // namespace rondo::video

#include "video/chain/stage.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption sharpen_options[] = {
    {"amount", "1", "how much of the difference from the blur is added, from -1 to 100"},
    {"sigma", "1", "the blur's deviation, in pixels, from 0.1 to 85"},
};

extern const StageKind sharpen_kind{
    {"sharpen", "An unsharp mask. Alpha stays.", sharpen_options}, [](const Chain& chain, const GivenOptions& given) {
        return chain.sharpen(given["amount"].number<double>(), {given["sigma"].number<double>()});
    }};

struct Sharpening : SharpenOptions {
    double amount;
};

struct SharpenStage : StageOf<Sharpening, sharpen_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override {
        return {text_of(options.amount), text_of(options.sigma)};
    }

    void lower(Lowering& picture) const override {
        picture.add(Keep{});
        picture.add(Smooth{options.sigma, static_cast<std::size_t>(Smooth::usual_radius(options.sigma))});
        picture.add(Compute{"sharpen.cl", "sharpen", {static_cast<float>(options.amount)}, own_terms});
    }
};

}  // namespace fusion

Chain Chain::sharpen(double amount, const SharpenOptions& options) const {
    fusion::check_between("Chain::sharpen", "the amount", amount, -1, 100);
    fusion::check_between("Chain::sharpen", "sigma", options.sigma, 0.1, fusion::max_blur_radius / 3.0);
    return then(std::make_shared<fusion::SharpenStage>(fusion::Sharpening{options, amount}));
}

}  // namespace rondo::video

#include "video/chain/colour_models.hpp"
#include "video/chain/stage.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption normalise_options[] = {
    {"mean", "0/0/0", "what is subtracted from each of the first three components, where white is 1"},
    {"deviation", "1/1/1", "what each is then divided by"},
};

extern const StageKind normalise_kind{
    {"normalise", "Scales the values for a network. It comes after the conversion to RGB.", normalise_options},
    [](const Chain& chain, const GivenOptions& given) {
        return chain.normalise(given["mean"].triple(), given["deviation"].triple());
    }};

struct Normalisation {
    std::array<float, 3> mean;
    std::array<float, 3> deviation;
};

struct NormaliseStage : StageOf<Normalisation, normalise_kind> {
    using StageOf::StageOf;

    bool ends_light() const override { return true; }

    std::vector<std::string> values(Parameters) const override {
        return {text_of(options.mean), text_of(options.deviation)};
    }

    void lower(Lowering& picture) const override {
        Values scale{1, 1, 1, 1};
        Values offset{};
        for (std::size_t i = 0; i < options.mean.size(); ++i) {
            scale[i] = 1.0 / options.deviation[i];
            offset[i] = -options.mean[i] * scale[i];
        }
        const Affine map = Affine::scaling(scale, offset);
        picture.add(map.then(only_components_of(pixel_info(picture.format.pixels))));
        if (auto& limits = picture.black_and_white) limits = {map(limits->front()), map(limits->back())};
    }
};

}  // namespace fusion

Chain Chain::normalise(const std::array<float, 3>& mean, const std::array<float, 3>& deviation) const {
    fusion::check_finite("Chain::normalise", "mean", mean);
    fusion::check_finite("Chain::normalise", "deviation", deviation);
    if (!std::ranges::all_of(deviation, [](float value) { return std::isnormal(value); })) {
        detail::refuse("Chain::normalise: the deviation is ({}), but is a divisor; use 1 to leave a scale as it is",
                       fmt::join(deviation, ", "));
    }
    return then(std::make_shared<fusion::NormaliseStage>(fusion::Normalisation{mean, deviation}));
}

}  // namespace rondo::video

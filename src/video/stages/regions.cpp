#include "video/chain/stage.hpp"
#include "video/stages/checks.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption regions_options[] = {
    {"fill", automatic, "R, G and B of what a region lacks; by default a letterbox's fill, or black"},
    {"reads_around", "false", "lets filters see the frame around a region"},
};

extern const StageKind regions_kind{
    {"regions", "Says how regions are read, for the whole chain. Whole frames are not affected.", regions_options},
    [](const Chain& chain, const GivenOptions& given) {
        return chain.with_regions({given["fill"].is(automatic) ? std::nullopt : std::optional(given["fill"].triple()),
                                   given["reads_around"].flag()});
    }};

struct RegionsStage : StageOf<RegionOptions, regions_kind> {
    using StageOf::StageOf;

    std::optional<RegionOptions> region_options() const override { return options; }

    std::vector<std::string> values(Parameters) const override {
        return {text_of(options.fill), text_of(options.reads_around)};
    }

    void lower(Lowering&) const override {}
};

}  // namespace fusion

Chain Chain::with_regions(const RegionOptions& options) const {
    if (options.fill) fusion::check_fill("Chain::with_regions", *options.fill);
    return then(std::make_shared<fusion::RegionsStage>(options));
}

}  // namespace rondo::video

#include "video/chain/stage.hpp"

namespace rondo::video {

namespace fusion {

constexpr StageOption chroma_filter_options[] = {{"filter", "", "one of a resize's filters"}};

extern const StageKind chroma_filter_kind{
    {"chroma_filter",
     "Sets the filter that moves chroma where no resize does, for the whole chain. It is bilinear otherwise.",
     chroma_filter_options},
    [](const Chain& chain, const GivenOptions& given) {
        return chain.with_chroma_filter(given["filter"].named<ResizeFilter>());
    }};

struct ChromaFilterStage : StageOf<ResizeFilter, chroma_filter_kind> {
    using StageOf::StageOf;

    std::vector<std::string> values(Parameters) const override { return {text_of(options)}; }

    void lower(Lowering& picture) const override {
        picture.chroma_filter = Filter::of({options, true, ResizeEdges::repeated});
    }
};

}  // namespace fusion

Chain Chain::with_chroma_filter(ResizeFilter filter) const {
    check_named("Chain::with_chroma_filter", filter);
    return then(std::make_shared<fusion::ChromaFilterStage>(filter));
}

}  // namespace rondo::video

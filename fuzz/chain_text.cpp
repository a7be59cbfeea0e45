// A chain's text: what is taken comes back from `to_string`, and can be planned for any frame.

#include <cstdlib>
#include <regex>
#include <string>

#include "rondo/error.hpp"
#include "video/chain/planner.hpp"
#include "video/chain/state.hpp"

namespace {

using namespace rondo::video;

void plan(const Chain& chain, const FrameFormat& format) try {
    const fusion::Lowering lowered(rondo::detail::ChainState::of(chain).stages(), format);
    if (lowered.format.empty()) return;
    for (const fusion::Pass& pass : fusion::plan_passes(lowered)) {
        rondo::DeviceInfo info;
        info.max_group_size = info.max_group_extent[0] = format.width % 2 == 0 ? 1024 : 1;
        const fusion::Structure structure(pass, fusion::Tuning::of(info));
        if (fusion::jobs_for(pass, structure, 4).empty()) std::abort();
    }
} catch (const rondo::Error&) {  // NOLINT(bugprone-empty-catch): not every chain suits every frame
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string text(reinterpret_cast<const char*>(data), size);
    // A `lut` reads no file outside the working folder.
    static const std::regex path("/[^-+0-9 ]");
    if (std::regex_search(text, path)) return -1;

    Chain chain;
    try {
        chain = Chain::parse(text);
    } catch (const rondo::Error&) {
        return 0;
    }
    if (to_string(Chain::parse(to_string(chain))) != to_string(chain)) std::abort();

    const PixelFormat pixels = pixel_formats()[size % pixel_formats().size()].format;
    plan(chain, {pixels, 1920, 1080});
    plan(chain, {pixels, 7, 65536, {.transfer = Transfer::hlg}, Fields::bottom_first, {1000, 3}, {true, 90}});
    plan(chain, {pixels, 2, 1, {.transfer = Transfer::pq, .peak_nits = 0.1F}, Fields::top_first});
    return 0;
}

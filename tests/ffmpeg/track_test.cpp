#include "ffmpeg/video_files.hpp"
#include "rondo/video/font.hpp"

namespace rondo::test {
namespace {

std::string has_ffmpeg_and_text(const DeviceInfo& info) {
    return video::Font::is_supported() ? has_ffmpeg(info) : "this build cannot draw text";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ffmpeg)
BOOST_AUTO_TEST_SUITE(examples)

RONDO_DEVICE_TEST_IF(track_marks_and_cuts_out_only_what_moves, has_ffmpeg_and_text) {
    const VideoFolder folder;
    // Of two dark squares on grey, the one at the right moves.
    folder.make("in.y4m",
                "-f lavfi -i \"color=gray:256x144,geq=cb=128:cr=128:lum="
                "'if(between(Y,61,82)*(between(X,21,42)+between(X-4*N,151,172)),30,128)'\" -frames:v 3");
    const std::string before = folder.decoded("in.y4m", "gray");
    constexpr std::size_t frame = std::size_t{256} * 144;
    for (const std::string options : {"--crops crops.npy", "--blur"}) {
        folder.output_of(on_device(device, "track in.y4m out.y4m " + options));
        const std::string after = folder.decoded("out.y4m", "gray");
        BOOST_TEST_REQUIRE(after.size() == 3 * frame);
        std::size_t changed = 0;
        for (std::size_t i = 0; i < after.size(); ++i) {
            if (after[i] == before[i]) continue;
            BOOST_TEST_REQUIRE((i >= frame && i % 256 > 140), options << " changed pixel " << i);
            ++changed;
        }
        BOOST_TEST(changed > 200U);
    }

    constexpr std::size_t slot = std::size_t{3} * 64 * 64 * sizeof(float);
    const std::string crops = folder.read("crops.npy").substr(128);
    BOOST_TEST_REQUIRE(crops.size() == 48 * slot);
    const auto is_black = [&](std::size_t index) { return crops.substr(index * slot, slot) == std::string(slot, 0); };
    BOOST_TEST((is_black(0) && !is_black(16) && is_black(18) && !is_black(32)));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test

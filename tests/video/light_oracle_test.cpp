// The reference for light against zimg and libplacebo, through the `ffmpeg` command.

#include <fmt/format.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <cmath>

#include "support/work_folder.hpp"
#include "video/light_reference.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(light_oracles)

using namespace rondo::test::reference;
using rondo::test::CommandResult;
using rondo::test::WorkFolder;
using rondo::video::Primaries;
using rondo::video::Transfer;

namespace {

/// Nothing if the command fails.
std::vector<Rgb> filtered_signals(const std::vector<Rgb>& signals, std::string_view options, std::string_view filters) {
    const WorkFolder folder;
    const std::vector<std::uint8_t> bytes = rgb48_bytes(signals);
    folder.write("in", std::string(bytes.begin(), bytes.end()));
    const CommandResult result = folder.run(fmt::format(
        "ffmpeg -v error {} -f rawvideo -pix_fmt rgb48le -s {}x2 -i in -vf {} -pix_fmt rgb48le -f rawvideo -", options,
        signals.size() / 2, filters));
    return result.status == 0 ? rgb48_signals({result.out.begin(), result.out.end()}) : std::vector<Rgb>();
}

/// zimg's BT.709 is BT.1886 on a display, and its HLG has no gain by luminance unless it is told to be exact.
std::vector<Rgb> through_zimg(const std::vector<Rgb>& signals, const Light& from, const Light& to) {
    constexpr std::array primaries{"", "bt709", "smpte170m", "bt470bg", "bt2020", "smpte431", "smpte432"};
    constexpr std::array transfers{"",       "bt709",   "iec61966-2-1", "linear",
                                   "bt470m", "bt470bg", "smpte2084",    "arib-std-b67"};
    const auto named = [&](const Light& light, std::string_view side) {
        return fmt::format("m{0}=gbr:r{0}=full:p{0}={1}:t{0}={2}", side,
                           primaries.at(static_cast<int>(light.primaries)),
                           transfers.at(static_cast<int>(light.transfer)));
    };
    return filtered_signals(
        signals, "",
        fmt::format("format=gbrp16le,zscale=npl=203:agamma=0:{}:{},format=gbrp16le", named(from, "in"), named(to, "")));
}

/// From PQ, for which it takes a peak of 10,000 nits, to linear light. The knee's offset is the standard's.
std::vector<Rgb> through_libplacebo(const std::vector<Rgb>& signals) {
    return filtered_signals(
        signals, "-init_hw_device vulkan",
        "format=rgba64le,setparams=color_primaries=bt709:color_trc=smpte2084:colorspace=gbr:range=pc,hwupload,"
        "libplacebo=format=rgba64le:color_trc=linear:color_primaries=bt709:peak_detect=0:tonemapping=bt.2390:"
        "tonemapping_param=0.5:tonemapping_mode=max:tonemapping_crosstalk=0:tonemapping_lut_size=1024:dithering=none,"
        "hwdownload,format=rgba64le");
}

boost::test_tools::assertion_result has_zimg(boost::unit_test::test_unit_id) {
    const Light light{Primaries::bt709, Transfer::srgb};
    boost::test_tools::assertion_result result(!through_zimg(std::vector<Rgb>(4), light, light).empty());
    result.message() << "there is no ffmpeg command with the zscale filter";
    return result;
}

boost::test_tools::assertion_result has_libplacebo(boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result result(!through_libplacebo(std::vector<Rgb>(4)).empty());
    result.message() << "there is no ffmpeg command with libplacebo 4 or 5 and a Vulkan driver";
    return result;
}

}  // namespace

BOOST_AUTO_TEST_CASE(transfers_and_primaries_agree_with_zimg, *boost::unit_test::precondition(has_zimg)) {
    const Light pq{Primaries::bt2020, Transfer::pq, 10000};
    const std::vector<Rgb> signals = test_signals(1000);
    for (const Light& from : {Light{Primaries::bt709, Transfer::bt1886},
                              {Primaries::bt601_525, Transfer::gamma22},
                              {Primaries::bt601_625, Transfer::gamma28},
                              {Primaries::display_p3, Transfer::srgb},
                              {Primaries::bt709, Transfer::linear},
                              {Primaries::bt2020, Transfer::hlg, 1000}}) {
        const std::vector<Rgb> theirs = through_zimg(signals, from, pq);
        BOOST_TEST_REQUIRE(theirs.size() == signals.size());
        double largest = 0;
        for (std::size_t i = 0; i < signals.size(); ++i) {
            // zimg clips what is outside the gamut, as a sliver of P3's red is.
            const Rgb ours = pq.signal_of(in_primaries(from.nits_of(signals[i]), from.primaries, pq.primaries));
            for (std::size_t c = 0; c < 3; ++c) largest = std::max(largest, std::abs(ours[c] - theirs[i][c]) * 1023);
        }
        BOOST_TEST(largest < 0.1, "transfer " << static_cast<int>(from.transfer) << ": " << largest << " codes");
    }
}

BOOST_AUTO_TEST_CASE(the_tone_curve_agrees_with_libplacebo, *boost::unit_test::precondition(has_libplacebo)) {
    const Light from{Primaries::bt709, Transfer::pq, 10000};
    const Light to{Primaries::bt709, Transfer::linear};
    const std::vector<Rgb> signals = test_signals(1000);
    const std::vector<Rgb> theirs = through_libplacebo(signals);
    BOOST_TEST_REQUIRE(theirs.size() == signals.size());

    // It goes on to BT.2390's last step, which lifts black to a thousandth of white, and then brings white back.
    const double black = pq_signal(to.peak_nits / 1000);
    const auto lifted = [&](double level) { return level + black * std::pow(1 - level, 4); };
    const double white = pq_signal(to.peak_nits);
    double largest = 0;
    for (std::size_t i = 0; i < signals.size(); ++i) {
        const Rgb ours = converted(signals[i], from, to);
        const double most = std::ranges::max(ours);
        if (most < 0.01) continue;
        const double level =
            std::lerp(black, white, (lifted(pq_signal(most * to.peak_nits)) - black) / (lifted(white) - black));
        const double gain = pq_nits(level) / to.peak_nits / most;
        for (std::size_t c = 0; c < 3; ++c) largest = std::max(largest, std::abs(ours[c] * gain - theirs[i][c]));
    }
    BOOST_TEST(largest < 1.0 / 255);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

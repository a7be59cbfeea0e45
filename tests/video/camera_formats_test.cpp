// Packed frames and mosaics, against the `ffmpeg` command's layouts and against arithmetic.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/refusal.hpp"
#include "support/work_folder.hpp"
#include "video/chain_dice.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(camera_formats)

using namespace rondo;
using namespace rondo::video;
using boost::test_tools::per_element;
using test::component_of;
using test::FrameBytes;
using test::run_chain;

namespace {

boost::test_tools::assertion_result has_ffmpeg(boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result result(test::WorkFolder().run("ffmpeg -version").status == 0);
    result.message() << "there is no ffmpeg command";
    return result;
}

}  // namespace

// The kernels and the reference both go by the table of formats, so this holds the table to FFmpeg's.
BOOST_AUTO_TEST_CASE(every_component_lies_where_ffmpeg_puts_it, *boost::unit_test::precondition(has_ffmpeg)) {
    const test::WorkFolder folder;
    for (const auto& [packed, planar] : {std::pair{"yuyv422", "yuv422p"},
                                         {"uyvy422", "yuv422p"},
                                         {"nv21", "yuv420p"},
                                         {"p210le", "yuv422p10le"},
                                         {"rgb0", "rgb24"},
                                         {"bgr0", "rgb24"},
                                         {"rgba64le", "rgb48le"},
                                         {"yuva420p", "yuv420p"},
                                         {"yuva444p12le", "yuv444p12le"}}) {
        const FrameFormat from{pixel_format_named(packed), 6, 4};
        const FrameFormat to{pixel_format_named(planar), 6, 4};
        const FrameBytes bytes = test::random_frame_bytes(from, 1);
        folder.write("in", std::string(bytes.begin(), bytes.end()));
        const test::CommandResult result =
            folder.run(fmt::format("ffmpeg -v error -f rawvideo -pix_fmt {} -s 6x4 -i in -sws_flags neighbor+bitexact "
                                   "-pix_fmt {} -f rawvideo -",
                                   packed, planar));
        BOOST_TEST_REQUIRE(result.out.size() == FrameLayout::packed(to).size_bytes(), result.err);
        for (std::size_t c = 0; c < 3; ++c) {
            BOOST_TEST(component_of(from, bytes, c) == component_of(to, {result.out.begin(), result.out.end()}, c),
                       packed << ", component " << c);
        }
    }
}

RONDO_DEVICE_TEST(packed_pairs_are_read_and_written) {
    // An odd width takes a whole pair.
    const FrameBytes yuyv{1, 11, 2, 21, 3, 12, 99, 22};
    const FrameBytes uyvy = run_chain(queue, Chain().convert(PixelFormat::uyvy), {PixelFormat::yuyv, 3, 1}, yuyv);
    BOOST_TEST(uyvy == FrameBytes({11, 1, 21, 2, 12, 3, 22, 3}), per_element());

    test::Dice dice(1);
    const test::reference::Recipe recipe{{test::reference::Convert{PixelFormat::rgb}}};
    for (int round = 0; round < 10; ++round) {
        const FrameFormat format = dice.format(PixelFormat::uyvy);
        const FrameBytes bytes = test::random_frame_bytes(format, round);
        BOOST_TEST(
            test::matches_reference(recipe, format, bytes, run_chain(queue, recipe.chain(), format, bytes, round % 2)));
    }
}

RONDO_DEVICE_TEST(a_mosaic_of_ramps_comes_back_as_it_was) {
    // Malvar's filters are exact where each colour is linear.
    const auto scene = [](std::size_t c, std::size_t x, std::size_t y) {
        return static_cast<double>(20 + 50 * c + (c + 1) * x + (3 - c) * y);
    };
    for (const auto& [pixels, colours] : {std::pair{PixelFormat::bayer_rggb8, "0112"},
                                          {PixelFormat::bayer_bggr8, "2110"},
                                          {PixelFormat::bayer_grbg16, "1021"},
                                          {PixelFormat::bayer_gbrg16, "1201"}}) {
        const FrameFormat format{pixels, 38, 9};
        const std::string_view order = colours;
        FrameBytes bytes;
        test::paint(format, bytes, 0,
                    [&](auto x, auto y) { return scene(order[y % 2 * 2 + x % 2] - '0', x, y) / 255; });
        const FrameFormat made = Chain().output_format(format);
        const bool is_deep = pixel_info(pixels).bits == 16;
        BOOST_TEST((made.pixels == (is_deep ? PixelFormat::rgb48 : PixelFormat::rgb)));
        const FrameBytes result = run_chain(queue, Chain(), format, bytes);
        for (std::size_t c = 0; c < 3; ++c) {
            const std::vector<double> codes = component_of(made, result, c);
            for (std::size_t y = 2; y < 7; ++y) {
                for (std::size_t x = 2; x < 36; ++x)
                    BOOST_TEST_REQUIRE(codes[38 * y + x] == scene(c, x, y) * (is_deep ? 257 : 1), order << c << x << y);
            }
        }
    }
    BOOST_TEST(test::refused([] { return Chain().convert(PixelFormat::bayer_rggb8); }, {"mosaic"}));
}

RONDO_DEVICE_TEST(a_mosaic_of_any_size_matches_the_reference) {
    test::Dice dice(2);
    for (int round = 0; round < 20; ++round) {
        const FrameFormat format = dice.format(PixelFormat::bayer_rggb8);
        const FrameBytes bytes = test::random_frame_bytes(format, round);
        BOOST_TEST(test::matches_reference({}, format, bytes, run_chain(queue, Chain(), format, bytes, round % 2)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

// A frame's pixel aspect and orientation, and how descriptions agree.

#include <algorithm>
#include <cmath>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/refusal.hpp"
#include "video/chain_support.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(presentation)

using namespace rondo;
using namespace rondo::video;
using boost::test_tools::per_element;
using test::FrameBytes;
using test::refused;
using test::run_chain;

namespace {

constexpr FrameFormat dvd{.pixels = PixelFormat::grey, .width = 720, .height = 480, .pixel_aspect = {32, 27}};
constexpr FrameOrientation upright_already{false, 0};

FrameFormat shown(bool mirrored, double degrees) {
    return {.pixels = PixelFormat::grey, .width = 3, .height = 2, .orientation = {mirrored, degrees}};
}

}  // namespace

RONDO_DEVICE_TEST(a_letterbox_keeps_the_shape_that_is_shown) {
    const Chain chain = Chain().letterbox(640, 640);
    BOOST_TEST((chain.output_format(dvd).pixel_aspect == PixelAspect{1, 1}));
    const FrameBytes boxed = run_chain(queue, chain, dvd, FrameBytes(720 * 480, 200));
    BOOST_TEST(std::ranges::count(boxed, 200) == 640 * 360);
    BOOST_TEST((std::ranges::find(boxed, 200) - boxed.begin()) == 640 * 140);
    BOOST_TEST(std::abs(chain.mapping(dvd).to_input({640, 500}).y - 480) < 1e-9);
}

BOOST_AUTO_TEST_CASE(every_stage_keeps_the_pixel_aspect_true) {
    const auto after = [](const char* text) { return Chain::parse(text).output_format(dvd); };
    BOOST_TEST((after("resize=1280x720").pixel_aspect == PixelAspect{1, 1}));
    BOOST_TEST((after("resize=360x480").pixel_aspect == PixelAspect{64, 27}));
    BOOST_TEST((after("turn=1").pixel_aspect == PixelAspect{27, 32}));
    BOOST_TEST((after("crop=7x5,pad=9x9,pixelate=2,blur=1,convert=rgb").pixel_aspect == dvd.pixel_aspect));
    const FrameFormat wide = after("resize=0x360");
    BOOST_TEST((wide.width == 640 && wide.pixel_aspect == PixelAspect{1, 1}));
    BOOST_TEST(after("resize=320x0").height == 180U);
    BOOST_TEST(!Chain().resize(5, 9).output_format({PixelFormat::grey, 4, 4}).pixel_aspect.is_specified());
}

RONDO_DEVICE_TEST(upright_applies_each_of_the_eight_orientations) {
    const FrameBytes bytes{1, 2, 3, 4, 5, 6};
    const std::array<FrameBytes, 8> expected{{{1, 2, 3, 4, 5, 6},
                                              {4, 1, 5, 2, 6, 3},
                                              {6, 5, 4, 3, 2, 1},
                                              {3, 6, 2, 5, 1, 4},
                                              {3, 2, 1, 6, 5, 4},
                                              {6, 3, 5, 2, 4, 1},
                                              {4, 5, 6, 1, 2, 3},
                                              {1, 4, 2, 5, 3, 6}}};
    const Chain chain = Chain().upright();
    for (int i = 0; i < 8; ++i) {
        const FrameFormat format = shown(i >= 4, 90 * (i - 4));
        BOOST_TEST(run_chain(queue, chain, format, bytes) == expected[i], per_element());
        BOOST_TEST((chain.output_format(format).orientation == upright_already));
        BOOST_TEST(chain.output_format(format).width == (i % 2 == 0 ? 3U : 2U));
    }
}

BOOST_AUTO_TEST_CASE(moves_that_add_up_to_the_orientation_clear_it) {
    const auto after = [](const char* text, const FrameFormat& format) {
        return Chain::parse(text).output_format(format).orientation;
    };
    for (const char* text :
         {"turn=1", "turn=-3", "turn=2,resize=4x4,turn=-1", "flip_horizontally,flip_vertically,turn=3"})
        BOOST_TEST((after(text, shown(false, 90)) == upright_already), text);
    for (const char* text : {"", "turn=2", "flip_vertically", "turn=1,turn=1"})
        BOOST_TEST((after(text, shown(false, 90)) == FrameOrientation{false, 90}), text);
    BOOST_TEST((after("flip_vertically", shown(true, 180)) == upright_already));
    BOOST_TEST((after("upright,upright", shown(false, 100)) == FrameOrientation{false, 10}));
    BOOST_TEST(!after("upright,turn=1", {PixelFormat::grey, 2, 2}).is_specified());
}

RONDO_DEVICE_TEST(what_is_unspecified_agrees_with_any_value) {
    const FrameFormat plain{PixelFormat::grey, 4, 2};
    FrameFormat described = plain;
    described.colour.transfer = Transfer::pq;
    described.fields = Fields::top_first;
    described.pixel_aspect = {4, 3};
    described.orientation.clockwise_degrees = 180;
    BOOST_TEST((described != plain));

    const FrameBytes bytes{1, 2, 3, 4, 5, 6, 7, 8};
    const DeviceFrame input = test::frame_to_device(queue, plain, bytes).described_as(described);
    BOOST_TEST((input.format() == described));
    const DeviceFrame output = allocate_frame(device, plain);
    Chain().run(queue, input, output);
    BOOST_TEST(test::frame_to_host(queue, output) == bytes);
    copy(queue, output, input);

    FrameFormat other = plain;
    other.fields = Fields::bottom_first;
    BOOST_TEST(refused([&] { Chain().run(queue, input, output.described_as(other)); }, {"top_first", "bottom_first"}));
    BOOST_TEST(refused([&] { copy(queue, input, output.described_as(other)); }, {"top_first", "bottom_first"}));
    BOOST_TEST(refused([&] { return output.described_as({PixelFormat::grey, 2, 4}); }, {"4x2", "2x4"}));
    other.colour.peak_nits = -1;
    BOOST_TEST(refused([&] { return output.described_as(other); }, {"peak"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

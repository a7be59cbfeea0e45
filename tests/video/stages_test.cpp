// pad, sharpen, pixelate and adjust.

#include <algorithm>
#include <cmath>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/refusal.hpp"
#include "video/chain_dice.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(chain_stages)

using namespace rondo;
using namespace rondo::video;
using boost::test_tools::per_element;
using test::Dice;
using test::FrameBytes;
using test::refused;
using test::run_chain;

RONDO_DEVICE_TEST(they_match_the_reference_at_any_size) {
    Dice dice(1);
    for (const auto& [kind, pixels] : {std::pair{Dice::pad, PixelFormat::nv12},
                                       {Dice::sharpen, PixelFormat::nv12},
                                       {Dice::adjust, PixelFormat::nv12},
                                       {Dice::adjust, PixelFormat::rgb}}) {
        for (int round = 0; round < 20; ++round) {
            const FrameFormat format = dice.format(pixels);
            const test::reference::Recipe recipe{{dice.stage(kind, format)}};
            BOOST_TEST_INFO_SCOPE(to_string(recipe.chain()));
            const FrameBytes bytes = test::random_frame_bytes(format, round);
            BOOST_TEST(test::matches_reference(recipe, format, bytes,
                                               run_chain(queue, recipe.chain(), format, bytes, round % 2)));
        }
    }
}

RONDO_DEVICE_TEST(a_pad_is_centred_unless_it_is_placed) {
    const FrameFormat format{PixelFormat::nv12, 2, 2};
    const FrameBytes bytes{1, 2, 3, 4, 50, 60};
    BOOST_TEST(run_chain(queue, Chain().pad(6, 2), format, bytes) ==
                   FrameBytes({16, 16, 1, 2, 16, 16, 16, 16, 3, 4, 16, 16, 128, 128, 50, 60, 128, 128}),
               per_element());
    BOOST_TEST(run_chain(queue, Chain::parse("pad=2x4:y=0:fill=1/1/1"), format, bytes) ==
                   FrameBytes({1, 2, 3, 4, 235, 235, 235, 235, 50, 60, 128, 128}),
               per_element());
    BOOST_TEST(refused([&] { Chain().pad(3, 3, {.x = 2}).output_format(format); }, {"2x2", "3x3", "letterbox"}));
}

RONDO_DEVICE_TEST(pixelating_gives_each_square_its_mean) {
    Dice dice(2);
    for (int round = 0; round < 30; ++round) {
        FrameFormat format = dice.format(PixelFormat::grey);
        format.colour.range = ColourRange::full;
        const std::size_t side = 2 + dice.below(round % 2 == 0 ? 6 : 50);
        const FrameBytes bytes = test::random_frame_bytes(format, round);
        const FrameBytes result = run_chain(queue, Chain().pixelate(side), format, bytes);
        const auto square_of = [&](std::size_t i) {
            return i / format.width / side * format.width + i % format.width / side;
        };
        std::vector<double> sums(bytes.size());
        std::vector<double> counts(bytes.size());
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            sums[square_of(i)] += bytes[i];
            counts[square_of(i)] += 1;
        }
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            BOOST_TEST_REQUIRE(std::abs(result[i] - sums[square_of(i)] / counts[square_of(i)]) < 0.51,
                               to_string(format) << " by " << side << ", pixel " << i);
        }
    }
}

RONDO_DEVICE_TEST(adjusting_follows_its_formula) {
    const FrameFormat format{PixelFormat::nv12, 2, 1, {.range = ColourRange::full}};
    const FrameBytes bytes{51, 204, 108, 158};
    const auto adjusted = [&](const char* text) { return run_chain(queue, Chain::parse(text), format, bytes); };
    BOOST_TEST(adjusted("adjust") == bytes, per_element());
    BOOST_TEST(adjusted("adjust=0.2:saturation=2") == FrameBytes({102, 255, 88, 188}), per_element());
    BOOST_TEST(adjusted("adjust:contrast=0.5:saturation=0") == FrameBytes({89, 166, 128, 128}), per_element());
    BOOST_TEST(adjusted("adjust:gamma=0.5") == FrameBytes({10, 163, 108, 158}), per_element());
}

BOOST_AUTO_TEST_CASE(senseless_options_are_refused) {
    BOOST_TEST(refused([] { return Chain().sharpen(NAN); }, {"amount"}));
    BOOST_TEST(refused([] { return Chain().sharpen(1, {0}); }, {"sigma", "0.1"}));
    BOOST_TEST(refused([] { return Chain().pixelate(0); }, {"size"}));
    BOOST_TEST(refused([] { return Chain().adjust({.gamma = 0}); }, {"gamma"}));
    BOOST_TEST(refused([] { return Chain().pad(70000, 1); }, {"65536"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

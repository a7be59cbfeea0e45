// Interlaced frames: no stage mixes the two fields.

#include <algorithm>
#include <cmath>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "video/chain_dice.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(fields)

using namespace rondo;
using namespace rondo::video;
using test::component_of;
using test::FrameBytes;
using test::run_chain;

namespace {

// Y, U and V.
constexpr std::array<double, 3> red{63, 102, 240};
constexpr std::array<double, 3> blue{32, 240, 118};

FrameFormat interlaced(std::size_t width, std::size_t height, Fields fields = Fields::top_first) {
    return {PixelFormat::nv12, width, height, {}, fields};
}

/// The parity of the earlier field's rows.
std::size_t first_rows(const FrameFormat& format) {
    return format.fields == Fields::top_first ? 0 : 1;
}

/// The earlier field is red and the later one blue. Rows of chroma alternate between the fields as those of luma do.
FrameBytes red_then_blue(const FrameFormat& format) {
    FrameBytes bytes;
    for (std::size_t c = 0; c < 3; ++c) {
        test::paint(format, bytes, c,
                    [&](auto, std::size_t y) { return (y % 2 == first_rows(format) ? red[c] : blue[c]) / 255; });
    }
    return bytes;
}

}  // namespace

RONDO_DEVICE_TEST(a_red_and_a_blue_field_convert_to_rows_of_red_and_blue) {
    const FrameFormat format = interlaced(24, 16);
    for (const char* text : {"convert=rgb", "resize=24x8,convert=rgb"}) {
        const Chain chain = Chain::parse(text);
        BOOST_TEST((chain.output_format(format).fields == Fields::top_first));
        const FrameBytes rgb = run_chain(queue, chain, format, red_then_blue(format));
        for (std::size_t i = 0; i < rgb.size(); ++i) {
            const bool is_lit = i % 3 == (i / 72 % 2 == 0 ? 0 : 2);
            BOOST_TEST_REQUIRE(std::abs(rgb[i] - (is_lit ? 255 : 0)) <= 1, text << ", byte " << i);
        }
    }
}

RONDO_DEVICE_TEST(any_geometry_keeps_the_fields_apart_and_in_order) {
    using test::Dice;
    Dice dice(1);
    for (int round = 0; round < 300; ++round) {
        const FrameFormat format = interlaced(dice.side(100), 4 + dice.below(40),
                                              dice.below(2) == 0 ? Fields::top_first : Fields::bottom_first);
        test::reference::Recipe recipe;
        for (const int kind : {+Dice::flip, +Dice::crop, +Dice::blur, +Dice::resize, +Dice::crop, +Dice::flip}) {
            if (kind != Dice::resize && dice.below(2) == 0) continue;
            recipe.stages.push_back(dice.stage(kind, recipe.chain().output_format(format), {}));
            // Both fields need a row.
            if (recipe.chain().output_format(format).height < 2 && kind != Dice::resize) recipe.stages.pop_back();
        }
        const FrameFormat made = recipe.chain().output_format(format);
        BOOST_TEST_REQUIRE(is_interlaced(made.fields));
        BOOST_TEST(run_chain(queue, recipe.chain(), format, red_then_blue(format)) == red_then_blue(made),
                   to_string(format) << ": " << to_string(recipe.chain()));
    }
}

RONDO_DEVICE_TEST(sharpening_and_pixelating_keep_them_apart) {
    const FrameFormat format = interlaced(30, 22, Fields::bottom_first);
    for (const char* text : {"sharpen=2", "pixelate=5", "blur=1"})
        BOOST_TEST(run_chain(queue, Chain::parse(text), format, red_then_blue(format)) == red_then_blue(format), text);
}

RONDO_DEVICE_TEST(a_resized_field_keeps_its_place_in_the_picture) {
    // In a still ramp, each row shows its own height, whichever field it is of.
    const FrameFormat format = interlaced(2, 96);
    FrameBytes bytes;
    test::paint(format, bytes, 0, [](auto, std::size_t y) { return (20.0 + 2.0 * static_cast<double>(y)) / 255; });
    for (const std::size_t height : {48, 64, 200}) {
        const Chain chain = Chain().resize(2, height);
        const std::vector<double> luma =
            component_of(chain.output_format(format), run_chain(queue, chain, format, bytes), 0);
        for (std::size_t y = 8; y < height - 8; ++y) {
            const double source_row = (static_cast<double>(y) + 0.5) * 96 / static_cast<double>(height) - 0.5;
            BOOST_TEST(std::abs(luma[2 * y] - (20 + 2 * source_row)) <= 0.75, "row " << y << " of " << height);
        }
    }
}

RONDO_DEVICE_TEST(a_letterbox_shows_the_first_field) {
    for (const Fields order : {Fields::top_first, Fields::bottom_first}) {
        for (const auto& [quarters, side] : {std::pair{0, 32U}, {0, 12U}, {1, 32U}, {2, 20U}}) {
            const Chain chain = Chain().turn(quarters).letterbox(12, 12);
            const FrameFormat format = interlaced(side, side, order);
            const FrameFormat made = chain.output_format(format);
            BOOST_TEST((made.fields == Fields::progressive));
            const FrameBytes result = run_chain(queue, chain, format, red_then_blue(format));
            for (std::size_t c = 0; c < 3; ++c) {
                const std::vector<double> codes = component_of(made, result, c);
                BOOST_TEST(std::ranges::count(codes, red[c]) == std::ssize(codes));
            }
        }
    }
}

BOOST_AUTO_TEST_CASE(a_change_of_height_into_floats_is_progressive) {
    const auto after = [](const char* text) { return Chain::parse(text).output_format(interlaced(32, 24)).fields; };
    BOOST_TEST((after("resize=16x16,convert=rgb_planar_half") == Fields::progressive));
    BOOST_TEST((after("resize=16x24,convert=rgb_planar_half") == Fields::top_first));
    BOOST_TEST((after("resize=16x16,convert=rgb_planar") == Fields::top_first));
}

RONDO_DEVICE_TEST(a_turn_keeps_every_row) {
    const FrameFormat format = interlaced(6, 12);
    const Chain chain = Chain().turn(-1).convert(PixelFormat::yuv444p);
    const FrameFormat made = chain.output_format(format);
    BOOST_TEST(!is_interlaced(made.fields));
    const FrameBytes result = run_chain(queue, chain, format, red_then_blue(format));
    for (std::size_t i = 0; i < result.size(); ++i) BOOST_TEST_REQUIRE(result[i] == (i % 2 == 0 ? red : blue)[i / 72]);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

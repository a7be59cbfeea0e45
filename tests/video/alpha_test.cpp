// Filters weigh colour by alpha.

#include <algorithm>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "video/chain_support.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(alpha)

using namespace rondo;
using namespace rondo::video;
using boost::test_tools::per_element;
using test::component_of;
using test::FrameBytes;
using test::run_chain;

RONDO_DEVICE_TEST(opaque_red_beside_transparent_black_stays_red) {
    const FrameFormat format{PixelFormat::rgba, 4, 1};
    const FrameBytes bytes{255, 0, 0, 255, 255, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0};
    const Chain chain = Chain().resize(3, 1, {ResizeFilter::area});
    const FrameBytes shrunk = run_chain(queue, chain, format, bytes);
    BOOST_TEST(FrameBytes(shrunk.begin(), shrunk.begin() + 7) == FrameBytes({255, 0, 0, 255, 255, 0, 0}),
               per_element());
    BOOST_TEST((shrunk[7] == 127 || shrunk[7] == 128));
    BOOST_TEST(shrunk[11] == 0);

    // Where all of it is transparent, colour is filtered plainly.
    const FrameBytes hidden{10, 20, 30, 0, 30, 40, 50, 0, 200, 0, 0, 0, 100, 0, 0, 0};
    BOOST_TEST(run_chain(queue, Chain().resize(2, 1, {ResizeFilter::area}), format, hidden) ==
                   FrameBytes({20, 30, 40, 0, 150, 0, 0, 0}),
               per_element());
}

RONDO_DEVICE_TEST(no_hidden_colour_shows_in_subsampled_yuv) {
    const FrameFormat format{PixelFormat::yuva420p, 24, 16};
    constexpr std::array<double, 4> shown{81, 90, 240, 255};
    FrameBytes bytes;
    for (std::size_t c = 0; c < 4; ++c) {
        const std::size_t step = c == 1 || c == 2 ? 2 : 1;
        test::paint(format, bytes, c,
                    [&](std::size_t x, std::size_t y) { return x * step < 12 && y * step < 10 ? shown[c] / 255 : 0; });
    }
    for (const char* text :
         {"resize=9x7,convert=yuva444p", "resize=40x40,convert=yuva444p", "blur=2,convert=yuva444p"}) {
        const Chain chain = Chain::parse(text);
        const FrameFormat made = chain.output_format(format);
        const FrameBytes result = run_chain(queue, chain, format, bytes);
        const std::vector<double> alpha = component_of(made, result, 3);
        BOOST_TEST(std::ranges::count_if(alpha, [](double code) { return code > 0 && code < 255; }) > 8);
        for (std::size_t c = 0; c < 3; ++c) {
            const std::vector<double> codes = component_of(made, result, c);
            for (std::size_t i = 0; i < codes.size(); ++i)
                BOOST_TEST_REQUIRE((alpha[i] == 0 || codes[i] == shown[c]), text << ": " << c << " at " << i);
        }
    }
}

RONDO_DEVICE_TEST(an_idle_byte_is_no_alpha) {
    const FrameBytes bytes{200, 0, 0, 255, 0, 0, 100, 0};
    const Chain chain = Chain().resize(1, 1).convert(PixelFormat::rgba);
    BOOST_TEST(run_chain(queue, chain, {PixelFormat::bgrx, 2, 1}, bytes) == FrameBytes({50, 0, 100, 255}),
               per_element());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

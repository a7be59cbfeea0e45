// Chains on small frames whose results are known by arithmetic.

#include <algorithm>
#include <cstring>
#include <limits>
#include <numeric>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "video/chain_support.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(chain_values)

using namespace rondo;
using namespace rondo::video;
using boost::test_tools::per_element;
using test::FrameBytes;
using test::run_chain;

namespace {

FrameBytes bytes_of_words(const std::vector<std::uint16_t>& words) {
    FrameBytes bytes(2 * words.size());
    std::memcpy(bytes.data(), words.data(), bytes.size());
    return bytes;
}

}  // namespace

RONDO_DEVICE_TEST(white_survives_an_odd_size) {
    const Chain to_yuv = Chain().convert(PixelFormat::yuv420p);
    FrameBytes expected(27, 128);
    std::fill_n(expected.begin(), 15, 235);
    const FrameBytes white(45, 255);
    BOOST_TEST(run_chain(queue, to_yuv, {PixelFormat::rgb, 5, 3}, white) == expected, per_element());
    BOOST_TEST(run_chain(queue, Chain().convert(PixelFormat::rgb), {PixelFormat::yuv420p, 5, 3}, expected) == white,
               per_element());
    BOOST_TEST(run_chain(queue, to_yuv, {PixelFormat::rgb, 1, 1}, {255, 255, 255}) == FrameBytes({235, 128, 128}),
               per_element());
}

RONDO_DEVICE_TEST(padding_is_neither_read_nor_written) {
    FrameBytes luma(4 * 16, 0xFF);
    FrameBytes chroma(2 * 10, 0xFF);
    FrameBytes expected(4 * 23, 0x5A);
    const Buffer<std::uint8_t> output = to_device(expected);
    for (int y = 0; y < 4; ++y) {
        std::fill_n(&luma[y * 16], 6, 126);
        std::fill_n(&chroma[y / 2 * 10], 6, 128);
        std::fill_n(&expected[y * 23], 18, 128);
    }
    const DeviceFrame input({PixelFormat::nv12, 6, 4}, {{to_device(luma), 16}, {to_device(chroma), 10}});
    Chain().convert(PixelFormat::rgb).run(queue, input, DeviceFrame({PixelFormat::rgb, 6, 4}, {{output, 23}}));
    BOOST_TEST(to_host(output) == expected, per_element());
}

RONDO_DEVICE_TEST(every_ten_bit_code_survives_p010) {
    const Chain to_p010 = Chain().convert(PixelFormat::p010);
    BOOST_TEST(
        run_chain(queue, to_p010, {PixelFormat::yuv420p10, 2, 2}, bytes_of_words({64, 512, 940, 1023, 64, 1023})) ==
            bytes_of_words({4096, 32768, 60160, 65472, 4096, 65472}),
        per_element());

    std::vector<std::uint16_t> codes(6 * 1024);
    for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<std::uint16_t>(i * 7 % 1024);
    const FrameBytes packed = run_chain(queue, to_p010, {PixelFormat::yuv420p10, 64, 64}, bytes_of_words(codes));
    BOOST_TEST(run_chain(queue, Chain().convert(PixelFormat::yuv420p10), {PixelFormat::p010, 64, 64}, packed) ==
               bytes_of_words(codes));
}

RONDO_DEVICE_TEST(matrix_and_range_follow_the_frame) {
    const Chain to_rgb = Chain().convert(PixelFormat::rgb);
    const auto rgb_of = [&](ColourMatrix matrix, ColourRange range) {
        return run_chain(queue, to_rgb, {PixelFormat::yuv420p, 1, 1, {matrix, range}}, {100, 90, 200});
    };
    BOOST_TEST(rgb_of(ColourMatrix::bt601, ColourRange::limited) == FrameBytes({213, 54, 21}), per_element());
    BOOST_TEST(rgb_of(ColourMatrix::bt709, ColourRange::limited) == FrameBytes({227, 68, 18}), per_element());
    BOOST_TEST(rgb_of(ColourMatrix::bt601, ColourRange::full) == FrameBytes({201, 62, 33}), per_element());
    BOOST_TEST(rgb_of(ColourMatrix::bt709, ColourRange::full) == FrameBytes({213, 73, 29}), per_element());
    BOOST_TEST(run_chain(queue, to_rgb, {PixelFormat::grey, 2, 1}, {16, 235}) == FrameBytes({0, 0, 0, 255, 255, 255}),
               per_element());
}

RONDO_DEVICE_TEST(one_chain_takes_frames_of_any_size) {
    const Chain chain = Chain().resize(8, 8);
    chain.prepare(device, PixelFormat::grey);
    const std::uint64_t compilations = device.counters().compilations;
    const auto shrunk = [&](std::size_t width, std::size_t height, std::uint8_t level) {
        return run_chain(queue, chain, {PixelFormat::grey, width, height}, FrameBytes(width * height, level));
    };
    BOOST_TEST(shrunk(64, 48, 10) == FrameBytes(64, 10), per_element());
    BOOST_TEST(shrunk(48, 64, 20) == FrameBytes(64, 20), per_element());
    BOOST_TEST(shrunk(128, 96, 30) == FrameBytes(64, 30), per_element());
    BOOST_TEST(shrunk(1, 1, 40) == FrameBytes(64, 40), per_element());
    BOOST_TEST(device.counters().compilations == compilations);
}

RONDO_DEVICE_TEST(chroma_is_upsampled_from_its_site) {
    const auto u_row = [&](ChromaSiting siting) {
        const FrameBytes result =
            run_chain(queue, Chain().convert(PixelFormat::yuv444p), {PixelFormat::yuv422p, 4, 1, {.siting = siting}},
                      {16, 16, 16, 16, 100, 200, 128, 128});
        return FrameBytes(result.begin() + 4, result.begin() + 8);
    };
    BOOST_TEST(u_row(ChromaSiting::left) == FrameBytes({100, 150, 200, 200}), per_element());
    BOOST_TEST(u_row(ChromaSiting::centre) == FrameBytes({100, 125, 175, 200}), per_element());
}

RONDO_DEVICE_TEST(resizing_keeps_pixel_centres) {
    BOOST_TEST(
        run_chain(queue, Chain().resize(4, 1), {PixelFormat::grey, 2, 1}, {0, 100}) == FrameBytes({0, 25, 75, 100}),
        per_element());
    BOOST_TEST(run_chain(queue, Chain().resize(2, 1, {ResizeFilter::area}), {PixelFormat::grey, 4, 1},
                         {0, 40, 80, 120}) == FrameBytes({20, 100}),
               per_element());

    using enum ResizeFilter;
    const FrameFormat format{PixelFormat::nv12, 37, 21};
    const FrameBytes bytes = test::random_frame_bytes(format, 42);
    for (const ResizeFilter filter : {nearest, bilinear, bicubic, lanczos, area}) {
        BOOST_TEST(run_chain(queue, Chain().resize(37, 21, {filter}), format, bytes) == bytes);
    }
}

RONDO_DEVICE_TEST(moving_samples_keeps_infinities) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const auto moved = [&](const Chain& chain) {
        const std::vector<float> planes{infinity, 1, 2, -infinity, infinity, -infinity};
        const FrameFormat format{PixelFormat::rgb_planar_float, 2, 1};
        const FrameLayout layout = FrameLayout::packed(chain.output_format(format));
        const Buffer<std::uint8_t> result(device, layout.size_bytes());
        chain.run(queue, DeviceFrame(FrameLayout::packed(format), to_device(planes).as<std::uint8_t>()),
                  {layout, result});
        return to_host(result.as<float>());
    };
    const std::vector<float> doubled{infinity,  infinity,  1,        1,        2,         2,
                                     -infinity, -infinity, infinity, infinity, -infinity, -infinity};
    BOOST_TEST(moved(Chain().resize(4, 1, {ResizeFilter::nearest})) == doubled);
    BOOST_TEST(moved(Chain().flip_horizontally()) ==
               std::vector<float>({1, infinity, -infinity, 2, -infinity, infinity}));
    BOOST_TEST(moved(Chain().crop({0, 0, 1, 1})) == std::vector<float>({infinity, 2, infinity}));

    const FrameBytes halves = bytes_of_words({0x7C00, 0xFC00, 0x3C00});
    BOOST_TEST(run_chain(queue, Chain().resize(1, 2, {ResizeFilter::nearest}), {PixelFormat::rgb_planar_half, 1, 1},
                         halves) == bytes_of_words({0x7C00, 0x7C00, 0xFC00, 0xFC00, 0x3C00, 0x3C00}));
}

RONDO_DEVICE_TEST(turns_are_clockwise) {
    const auto moved = [&](const Chain& chain) {
        return run_chain(queue, chain, {PixelFormat::grey, 3, 2}, {1, 2, 3, 4, 5, 6});
    };
    BOOST_TEST(moved(Chain().turn(1)) == FrameBytes({4, 1, 5, 2, 6, 3}), per_element());
    BOOST_TEST(moved(Chain().turn(-1)) == FrameBytes({3, 6, 2, 5, 1, 4}), per_element());
    BOOST_TEST(moved(Chain().turn(6)) == FrameBytes({6, 5, 4, 3, 2, 1}), per_element());
    BOOST_TEST(moved(Chain().flip_horizontally().crop({1, 1, 2, 1})) == FrameBytes({5, 4}), per_element());
}

BOOST_AUTO_TEST_CASE(a_mapping_leads_back_to_the_input) {
    const FrameFormat format{PixelFormat::nv12, 1920, 1080};
    const Mapping boxed = Chain().letterbox(640, 640).mapping(format);
    BOOST_TEST(boxed.scale.x == 1.0 / 3);
    BOOST_TEST(boxed.scale.y == 1.0 / 3);
    BOOST_TEST((boxed.offset == Point{0, 140}));

    // The crop's top left corner turns to the top right, and the flip takes it to the bottom.
    const Mapping turned = Chain().crop({100, 50, 800, 400}).turn(1).resize(100, 200).flip_vertically().mapping(format);
    BOOST_TEST((turned.to_output({100, 50}) == Point{100, 200}));
    BOOST_TEST((turned.to_input({0, 0}) == Point{900, 450}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

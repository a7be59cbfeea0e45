// overlay, run_into and run_in_place.

#include "regions/region_support.hpp"

BOOST_AUTO_TEST_SUITE(regions)
BOOST_AUTO_TEST_SUITE(composing)

using namespace rondo;
using namespace rondo::video;
using namespace test::reference;
using test::component_of;
using test::Dice;
using test::frame_to_device;
using test::FrameBytes;
using test::refused;
using test::run_chain;

namespace {

/// One component of a picture without alpha, under a logo of the same model with every component at every pixel.
std::vector<double> overlaid(const FrameFormat& format, const FrameBytes& bytes, const FrameFormat& logo_format,
                             const FrameBytes& logo, const OverlayOptions& options, std::size_t component) {
    const PixelInfo& info = pixel_info(format.pixels);
    const std::size_t across = component == 0 ? 1 : 1U << info.chroma_shift_x;
    const std::size_t down = component == 0 ? 1 : 1U << info.chroma_shift_y;
    const std::vector<double> colours = component_of(logo_format, logo, component);
    const std::vector<double> alphas = component_of(logo_format, logo, 3);
    std::vector<double> samples = component_of(format, bytes, component);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const double below = samples[i];
        for (std::size_t k = 0; k < across * down; ++k) {
            const std::size_t x =
                std::min(i % format.component_width(component) * across + k % across, format.width - 1) - options.x;
            const std::size_t y =
                std::min(i / format.component_width(component) * down + k / across, format.height - 1) - options.y;
            if (x >= logo_format.width || y >= logo_format.height) continue;
            const std::size_t at = y * logo_format.width + x;
            samples[i] +=
                options.opacity * alphas[at] / 255 * (colours[at] - below) / static_cast<double>(across * down);
        }
    }
    return samples;
}

}  // namespace

RONDO_DEVICE_TEST(an_overlay_blends_by_its_alpha_at_any_place) {
    Dice dice(1);
    for (const auto& [pixels, logo_pixels] :
         {std::pair{PixelFormat::bgr, PixelFormat::rgba}, {PixelFormat::nv12, PixelFormat::yuva444p}}) {
        const FrameFormat format{pixels, 301, 27};
        const FrameBytes bytes = test::random_frame_bytes(format, 1);
        for (int round = 0; round < 12; ++round) {
            const FrameFormat logo_format{logo_pixels, dice.side(400), dice.side(40)};
            const FrameBytes logo = test::random_frame_bytes(logo_format, round);
            const OverlayOptions options{static_cast<std::ptrdiff_t>(dice.below(400)) - 90,
                                         static_cast<std::ptrdiff_t>(dice.below(40)) - 12, dice.fraction()};
            const FrameBytes result =
                run_chain(queue, Chain().overlay(frame_to_device(queue, logo_format, logo), options), format, bytes);
            for (std::size_t c = 0; c < 3; ++c)
                BOOST_TEST(is_within(0.51, component_of(format, result, c),
                                     overlaid(format, bytes, logo_format, logo, options, c)));
        }
    }
}

RONDO_DEVICE_TEST(an_opaque_overlay_of_the_same_format_is_copied) {
    const FrameFormat format{PixelFormat::nv12, 20, 12};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    const FrameBytes inset = test::random_frame_bytes({PixelFormat::nv12, 8, 4}, 2);
    const DeviceFrame logo = frame_to_device(queue, {PixelFormat::nv12, 8, 4}, inset);
    const DeviceFrame expected = frame_to_device(queue, format, bytes);
    copy(queue, logo, expected.crop({6, 4, 8, 4}));
    BOOST_TEST(run_chain(queue, Chain().overlay(logo, {.x = 6, .y = 4}), format, bytes) ==
               test::frame_to_host(queue, expected));
    BOOST_TEST(run_chain(queue, Chain().overlay(logo, {.x = PTRDIFF_MIN, .y = PTRDIFF_MAX}), format, bytes) == bytes);
}

RONDO_DEVICE_TEST(an_overlay_takes_each_frames_own_colours) {
    const Chain chain = Chain().overlay(frame_to_device(queue, {PixelFormat::rgb, 2, 1}, {255, 0, 0, 255, 255, 255}));
    std::vector<DeviceFrame> frames;
    for (const Colour& colour : {Colour{ColourMatrix::bt709}, Colour{ColourMatrix::bt601},
                                 Colour{ColourMatrix::bt2020, {}, {}, Primaries::bt2020, Transfer::pq}})
        frames.push_back(frame_to_device(queue, {PixelFormat::yuv444p, 2, 1, colour}, FrameBytes(6, 99)));
    const Buffer<std::uint8_t> tensor(device, 18);
    chain.run(queue, frames, tensor);
    BOOST_TEST(to_host(tensor.slice(0, 12)) == FrameBytes({63, 235, 102, 128, 240, 128, 81, 235, 90, 128, 240, 128}));
    // White is at 203 nits, which is 58% of PQ.
    BOOST_TEST(to_host(tensor)[13] == 143);
}

RONDO_DEVICE_TEST(an_overlay_on_alpha_keeps_it_straight) {
    const DeviceFrame logo =
        frame_to_device(queue, {PixelFormat::rgba, 3, 1}, {255, 0, 0, 102, 200, 0, 0, 102, 9, 9, 9, 0});
    BOOST_TEST(run_chain(queue, Chain().overlay(logo), {PixelFormat::rgba, 3, 1},
                         {0, 0, 255, 0, 0, 0, 250, 170, 1, 2, 3, 0}) ==
                   FrameBytes({255, 0, 0, 102, 100, 0, 125, 204, 1, 2, 3, 0}),
               boost::test_tools::per_element());
    BOOST_TEST(refused([&] { (void)Chain().overlay(logo, {.opacity = 80}); }, {"opacity"}));
    BOOST_TEST(
        refused([&] { Chain().normalise({}, {2, 2, 2}).overlay(logo).output_format(logo.format()); }, {"normalise"}));
}

RONDO_DEVICE_TEST(a_mosaic_takes_any_picture_and_touches_nothing_else) {
    const FrameFormat format{PixelFormat::nv12, 48, 32};
    const FrameBytes before = test::random_frame_bytes(format, 1);
    const test::GuardedFrame canvas = test::padded_frame(queue, format, 3, before);
    const DeviceFrame expected = frame_to_device(queue, format, before);
    const RgbPicture wide(50, 20, 2);
    const DeviceFrame camera = frame_to_device(queue, wide.format, wide.bytes);
    Chain().run_into(queue, camera, canvas.frame(), {22, 10, 24, 18});
    Chain().letterbox(24, 18).convert(PixelFormat::nv12).run(queue, camera, expected.crop({22, 10, 24, 18}));
    Chain().resize(10, 8).run_into(queue, camera, canvas.frame(), {2, 2, 10, 8});
    Chain().resize(10, 8).convert(PixelFormat::nv12).run(queue, camera, expected.crop({2, 2, 10, 8}));
    BOOST_TEST(canvas.read() == test::frame_to_host(queue, expected));
    BOOST_TEST(refused([&] { Chain().run_into(queue, camera, canvas.frame(), {1, 0, 8, 8}); }, {"chroma sample"}));
    BOOST_TEST(refused([&] { Chain().run_into(queue, camera, canvas.frame(), {44, 0, 8, 8}); }, {"does not fit"}));
}

RONDO_DEVICE_TEST(a_mosaic_turns_its_input_upright_and_keeps_the_chains_light) {
    FrameFormat format{PixelFormat::p010, 8, 4, {ColourMatrix::bt2020, {}, {}, Primaries::bt2020, Transfer::pq}};
    format.orientation.clockwise_degrees = 90;
    FrameBytes bytes;
    for (const std::size_t c : {0, 1, 2})
        test::paint(format, bytes, c, [&](auto x, auto) { return c > 0 ? 512.0 / 1023 : x < 4 ? 0.56 : 0.3; });
    const Chain to_sdr = Chain().convert(PixelFormat::nv12);
    const DeviceFrame canvas = allocate_frame(device, {PixelFormat::p010, 4, 8});
    to_sdr.run_into(queue, frame_to_device(queue, format, bytes), canvas, {0, 0, 4, 8});
    const std::vector<double> sdr = component_of({PixelFormat::nv12, 8, 4}, run_chain(queue, to_sdr, format, bytes), 0);
    std::vector<double> expected(32, 4 * sdr.back());
    std::fill_n(expected.begin(), 16, 4 * sdr.front());
    BOOST_TEST(is_within(2.5, component_of(canvas.format(), test::frame_to_host(queue, canvas), 0), expected));
    BOOST_TEST(refused([&] { to_sdr.run_into(queue, canvas, canvas, {0, 0, 3, 2}); }, {"ends inside a chroma sample"}));
}

RONDO_DEVICE_TEST(in_place_every_sample_that_a_region_touches_changes_and_no_other) {
    Dice dice(2);
    const Chain chain = Chain().blur(1.4, 3);
    for (const Fields fields : {Fields::progressive, Fields::top_first}) {
        const FrameFormat format{PixelFormat::nv12, 301, 80, {}, fields};
        const FrameBytes bytes = test::random_frame_bytes(format, 1);
        std::vector<Region> regions{
            {0, 200.9F, 70.9F, 0.2F, 0.2F}, {0, 290, 3, 1e30F, 4}, {0, NAN, 0, 9, 9}, {1, 0, 0, 300, 80}};
        for (int i = 0; i < 5; ++i) regions.push_back(test::region_near(dice, 0, {PixelFormat::grey, 150, 40}));
        const test::GuardedFrame frame = test::padded_frame(queue, format, 1, bytes);
        chain.run_in_place(queue, frame.frame(),
                           fields == Fields::top_first ? RegionList(to_device(regions)) : RegionList(regions));

        const FrameBytes blurred = run_chain(queue, chain, format, bytes);
        FrameBytes expected = bytes;
        for (std::size_t i = 0; i < format.width * format.height; ++i) {
            const std::size_t x = i % format.width;
            const std::size_t y = i / format.width;
            const auto touches = [&](const Region& box) {
                return box.frame == 0 && static_cast<float>(x + 1) > box.x &&
                       static_cast<float>(x)<box.x + box.width&& static_cast<float>(y + 1)> box.y &&
                       static_cast<float>(y) < box.y + box.height;
            };
            if (std::ranges::none_of(regions, touches)) continue;
            const std::size_t chroma = format.width * format.height +
                                       (fields == Fields::top_first ? y / 4 * 2 + y % 2 : y / 2) * 302 + x / 2 * 2;
            for (const std::size_t at : {i, chroma, chroma + 1}) expected[at] = blurred[at];
        }
        BOOST_TEST((frame.read() == expected));
    }
}

RONDO_DEVICE_TEST(in_place_a_chain_must_keep_the_picture_where_it_is) {
    const FrameFormat format{PixelFormat::nv12, 40, 40};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    const DeviceFrame frame = frame_to_device(queue, format, bytes);
    const std::vector<Region> all{{0, 0, 0, 40, 40}};
    BOOST_TEST(
        refused([&] { Chain().convert(PixelFormat::rgb).run_in_place(queue, frame, all); }, {"keep the format"}));
    BOOST_TEST(refused([&] { Chain().flip_vertically().run_in_place(queue, frame, all); }, {"moves pixels"}));
    for (const std::size_t size : {3, 49}) {
        const DeviceFrame own = frame_to_device(queue, format, bytes);
        Chain().pixelate(size).run_in_place(queue, own, all);
        BOOST_TEST(test::frame_to_host(queue, own) == run_chain(queue, Chain().pixelate(size), format, bytes));
    }
    BOOST_TEST(test::frame_to_host(queue, frame) == bytes);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

// Regions in front of a chain.

#include "regions/region_support.hpp"
#include "rondo/algorithm/select.hpp"
#include "video/chain/state.hpp"
#include "video/limited_device.hpp"

BOOST_AUTO_TEST_SUITE(regions)
BOOST_AUTO_TEST_SUITE(crops)

using namespace rondo;
using namespace rondo::video;
using namespace test::reference;
using test::Dice;
using test::FrameBytes;
using test::refused;
using test::run_on_regions;

namespace {

/// Boxes on whole pixels, each against the reference for a crop and then the recipe.
void check_as_crops(const Queue& queue, const Recipe& recipe, const FrameFormat& format, Dice& dice) {
    BOOST_TEST_INFO_SCOPE(to_string(format) << ": " << to_string(recipe.chain()));
    FrameBytes bytes = test::random_frame_bytes(format, static_cast<std::uint32_t>(dice.below(1000)));
    if (pixel_info(format.pixels).has_alpha())
        test::paint(format, bytes, 3, [](auto x, auto y) { return (x + y) % 3 == 0 ? 0.7 : 0.9; });
    const test::GuardedFrame frame = test::padded_frame(queue, format, dice.below(3), bytes);
    std::vector<Rectangle> parts{{0, 0, format.width, format.height}};
    std::vector<Region> regions;
    while (parts.size() < 6) {
        const std::size_t x = dice.below(format.width - 7);
        const std::size_t y = dice.below(format.height - 7);
        parts.push_back({x, y, 8 + dice.below(format.width - x - 7), 8 + dice.below(format.height - y - 7)});
    }
    regions.reserve(parts.size());
    for (const auto& [x, y, width, height] : parts) {
        regions.push_back(
            {0, static_cast<float>(x), static_cast<float>(y), static_cast<float>(width), static_cast<float>(height)});
    }
    const std::vector<FrameBytes> slots = run_on_regions(queue, recipe.chain(), frame.frame(), regions);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        Recipe cropped = recipe;
        cropped.stages.insert(cropped.stages.begin(), parts[i]);
        const FrameFormat made = cropped.chain().output_format(format);
        const PixelInfo& pixels = pixel_info(made.pixels);
        const double tolerance = pixels.has_integers() ? 0.5 + std::ldexp(1e-4, static_cast<int>(pixels.bits)) : 2e-3;
        BOOST_TEST(is_within(tolerance, samples_of(made, slots[i]), run(cropped, format, bytes)));
    }
}

/// A conversion and a move may come before the resize or the letterbox, and any stage after.
void check_random_crops(const Queue& queue, std::uint32_t seed) {
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    Dice dice(seed);
    const FrameFormat format{dice.pixels(), 20 + dice.below(100), 20 + dice.below(40), dice.colour()};
    const auto [filter, antialias, edges] = dice.resize_options();
    const std::size_t width = 8 + dice.below(70);
    const std::size_t height = 8 + dice.below(30);
    Recipe recipe;
    if (dice.below(2) == 0) recipe.stages.push_back(dice.stage(Dice::flip + dice.below(2), format));
    if (dice.below(2) == 0) {
        recipe.stages.emplace_back(Resize{width, height, {filter, antialias, edges}});
    } else {
        recipe.stages.emplace_back(
            Letterbox{width, height, {filter, antialias, dice.fill(), dice.below(3) != 0, edges}});
    }
    const auto place = recipe.stages.begin() + static_cast<std::ptrdiff_t>(dice.below(recipe.stages.size() + 1));
    recipe.stages.insert(place, dice.stage(Dice::convert, format, dice.result_pixels()));
    recipe.stages.push_back(
        dice.stage(dice.below(Dice::kinds), recipe.chain().region_format(format), dice.result_pixels()));
    check_as_crops(queue, recipe, format, dice);
}

void check_between_pixels(const Queue& queue, const ResizeOptions& options, const RegionOptions& region_options = {}) {
    Dice dice(3);
    const RgbPicture picture(97, 61, 1);
    std::vector<Region> regions{{0, -2000.5F, -900, 4500, 2000}, {0, 50.25F, 30.5F, 0.5F, 0.25F}};
    while (regions.size() < 24) regions.push_back(test::region_near(dice, 0, picture.format));
    const Chain chain = Chain().resize(37, 21, options).with_regions(region_options);
    const auto slots =
        run_on_regions(queue, chain, test::frame_to_device(queue, picture.format, picture.bytes), regions);
    for (std::size_t i = 0; i < regions.size(); ++i) {
        BOOST_TEST_INFO_SCOPE(to_string(chain) << ", region " << i);
        BOOST_TEST(
            is_within(rounded_code, slots[i], region_resized(picture, regions[i], 37, 21, options, region_options)));
    }
}

const Chain small_rgb = Chain().resize(5, 3).convert(PixelFormat::rgb);

}  // namespace

RONDO_DEVICE_TEST(a_box_on_whole_pixels_is_a_crop) {
    Dice dice(1);
    const Normalise normalise{{0.485F, 0.456F, 0.406F}, {0.229F, 0.224F, 0.225F}};
    check_as_crops(queue, {{Resize{45, 33}, Convert{PixelFormat::rgb_planar_float}, normalise}},
                   {PixelFormat::nv12, 131, 77}, dice);
    check_as_crops(queue, {{Turn{1}, Letterbox{40, 25, {.fill = {1, 0, 0.5F}}}}}, {PixelFormat::yuv420p10, 70, 51},
                   dice);
    check_random_crops(queue, 0);
}

RONDO_DEVICE_TEST_IF(many_random_chains_take_boxes_as_crops, test::big_tests) {
    for (std::uint32_t seed = 1; seed < 100; ++seed) check_random_crops(queue, seed);
}

RONDO_DEVICE_TEST(a_box_may_start_between_pixels_and_pass_the_edge) {
    check_between_pixels(queue, {}, {.fill = {{0.2F, 1, 0.6F}}});
    check_between_pixels(queue, {ResizeFilter::bicubic, true, ResizeEdges::ignored}, {.reads_around = true});
}

RONDO_DEVICE_TEST_IF(every_filter_takes_boxes_between_pixels, test::big_tests) {
    for (const ResizeFilter filter :
         {ResizeFilter::bilinear, ResizeFilter::bicubic_sharp, ResizeFilter::lanczos, ResizeFilter::area}) {
        for (const bool antialias : {false, true})
            check_between_pixels(queue, {filter, antialias}, {.fill = {{1, 0, 0}}});
    }
}

RONDO_DEVICE_TEST(a_box_that_shows_nothing_gets_the_fill_through_normalise) {
    const DeviceFrame frame = test::frame_to_device(queue, {PixelFormat::nv12, 40, 30}, FrameBytes(1800, 200));
    std::vector<Region> regions = test::regions_of_nothing();
    regions.push_back({0, 0, 0, 1e6F, 9});
    const Chain to_floats =
        Chain().convert(PixelFormat::rgb_planar_float).normalise({0.5F, 0.25F, 0}, {0.5F, 0.5F, 0.5F});
    const Chain resized_first =
        Chain().resize(1, 1).convert(PixelFormat::rgb_planar_float).normalise({0.5F, 0.25F, 0}, {0.5F, 0.5F, 0.5F});
    for (const auto& [chain, expected] : {std::pair{resized_first, std::vector{-1.0, -0.5, 0.0}},
                                          {to_floats.resize(1, 1), {-1, -0.5, 0}},
                                          {to_floats.letterbox(1, 1, {.fill = {1, 0, 0}}), {1, -0.5, 0}},
                                          {resized_first.with_regions({.fill = {{1, 1, 0.5F}}}), {1, 1.5, 1}}}) {
        for (const RegionList& list : {RegionList(regions), RegionList(to_device(regions))}) {
            for (const FrameBytes& slot : run_on_regions(queue, chain, frame, list))
                BOOST_TEST(is_within(1e-5, samples_of(chain.region_format(frame.format()), slot), expected));
        }
    }
}

RONDO_DEVICE_TEST(a_box_that_just_passes_the_edge_has_no_dark_border) {
    const DeviceFrame white = test::frame_to_device(queue, {PixelFormat::rgb, 4, 3}, FrameBytes(36, 255));
    for (const FrameBytes& slot :
         run_on_regions(queue, small_rgb, white, {{0, -1e-4F, 0, 1, 3.0001F}, {0, 2, -0.4F, 2.4F, 1}}))
        BOOST_TEST(slot == FrameBytes(45, 255));
}

RONDO_DEVICE_TEST(a_letterbox_keeps_the_shown_shape_and_names_the_fill) {
    FrameFormat format{PixelFormat::grey, 8, 4, {.range = ColourRange::full}};
    format.pixel_aspect = {2, 1};
    const DeviceFrame frame = test::frame_to_device(queue, format, FrameBytes(32, 200));
    const Chain chain = Chain().letterbox(4, 4, {.fill = {0.2F, 0.2F, 0.2F}});
    const std::vector<Region> regions{{0, 0, 0, 4, 4}, {0, 0, 0, 0, 0}, {0, -2, 0, 4, 4}};
    const auto slots = run_on_regions(queue, chain, frame, regions);
    BOOST_TEST(slots[0] == FrameBytes({51, 51, 51, 51, 200, 200, 200, 200, 200, 200, 200, 200, 51, 51, 51, 51}));
    BOOST_TEST(slots[1] == FrameBytes(16, 51));
    BOOST_TEST(run_on_regions(queue, chain.with_regions({.fill = {{0, 0, 0}}}), frame, regions)[2] ==
               FrameBytes({51, 51, 51, 51, 0, 0, 200, 200, 0, 0, 200, 200, 51, 51, 51, 51}));
}

RONDO_DEVICE_TEST(a_crop_or_a_pad_gives_a_box_its_size_unscaled) {
    const FrameFormat format{PixelFormat::grey, 4, 2, {.range = ColourRange::full}};
    const DeviceFrame frame = test::frame_to_device(queue, format, {10, 20, 30, 40, 50, 60, 70, 80});
    BOOST_TEST(run_on_regions(queue, Chain().crop({1, 1, 3, 1}), frame, {{0, 0.5F, 0, 3, 2}})[0] ==
               FrameBytes({65, 75, 0}));
    BOOST_TEST(run_on_regions(queue, Chain().pad(5, 1, {.fill = {1, 1, 1}}), frame, {{0, 1, 0, 2, 1}})[0] ==
               FrameBytes({255, 20, 30, 255, 255}));
}

RONDO_DEVICE_TEST(a_box_shows_the_first_field) {
    FrameFormat format{PixelFormat::nv12, 8, 8, {.range = ColourRange::full}, Fields::bottom_first};
    FrameBytes bytes;
    test::paint(format, bytes, 0, [](auto, auto y) { return y % 2 == 0 ? 0.0 : 0.6; });
    for (const std::size_t chroma : {1, 2})
        test::paint(format, bytes, chroma, [](auto, auto y) { return y % 2 == 0 ? 0 : 128.0 / 255; });
    const std::vector<Region> regions{{0, 0, 0, 8, 8}, {0, 1, 1.5F, 5, 3}, {0, 2, 6, 2, 1}};
    for (const FrameBytes& slot :
         run_on_regions(queue, small_rgb, test::frame_to_device(queue, format, bytes), regions))
        BOOST_TEST(slot == FrameBytes(45, 153));
    BOOST_TEST((small_rgb.region_format(format).fields == Fields::progressive));
}

RONDO_DEVICE_TEST(a_change_of_light_may_come_before_the_size) {
    const FrameFormat format{
        PixelFormat::p010, 24, 16, {ColourMatrix::bt2020, {}, {}, Primaries::bt2020, Transfer::pq}};
    const FrameBytes bytes = test::random_frame_bytes(format, 2);
    const Chain chain = Chain().convert(PixelFormat::rgb).flip_horizontally().resize(5, 3);
    const FrameBytes sdr = test::run_chain(queue, Chain().convert(PixelFormat::rgb), format, bytes);
    const Recipe rest{{Rectangle{3, 2, 17, 11}, Flip{true}, Resize{5, 3}}};
    BOOST_TEST(
        is_within(1, run_on_regions(queue, chain, test::frame_to_device(queue, format, bytes), {{0, 3, 2, 17, 11}})[0],
                  test::reference::run(rest, {PixelFormat::rgb, 24, 16}, sdr)));
}

RONDO_DEVICE_TEST(frames_of_any_size_share_a_launch_for_each_format) {
    Dice dice(4);
    for (const std::size_t count : {4, 300}) {
        std::vector<DeviceFrame> frames;
        std::vector<Region> regions;
        for (std::uint32_t i = 0; i < count; ++i) {
            const FrameFormat format{i % 3 == 1 ? PixelFormat::rgb : PixelFormat::nv12, 9 + dice.below(30),
                                     9 + dice.below(20), dice.colour()};
            frames.push_back(test::frame_to_device(queue, format, test::random_frame_bytes(format, i)));
            regions.insert(regions.begin(), test::region_near(dice, i, format));
        }
        regions.push_back({static_cast<std::uint32_t>(count), 0, 0, 5, 5});
        const std::vector<FrameBytes> slots = run_on_regions(queue, small_rgb, frames, regions);
        BOOST_TEST(slots.back() == FrameBytes(45, 0));
        for (std::size_t i = 0; i < count; ++i) {
            Region alone = regions[i];
            const DeviceFrame& frame = frames[std::exchange(alone.frame, 0)];
            BOOST_TEST(slots[i] == run_on_regions(queue, small_rgb, frame, {alone})[0]);
        }
        const Buffer<std::uint8_t> tensor(device, 45 * regions.size());
        const std::uint64_t before = device.counters().launches;
        small_rgb.run(queue, frames, regions, tensor);
        BOOST_TEST((device.counters().launches - before == 2) == (count == 4));
    }
}

RONDO_DEVICE_TEST(boxes_and_their_count_may_come_from_a_selection) {
    Dice dice(5);
    const RgbPicture picture(40, 30, 2);
    const DeviceFrame frame = test::frame_to_device(queue, picture.format, picture.bytes);
    std::vector<Region> all(test::is_simulator(device.info()) ? 20 : 40000);
    for (Region& region : all) region = test::region_near(dice, 0, picture.format);
    const Buffer<Region> kept = to_device(all);
    const Buffer<std::uint64_t> count(device, 1);
    const Buffer<std::uint8_t> tensor = to_device(FrameBytes(45 * all.size(), 7));
    select_if_into(queue, kept, kept, count, Op("x.width > 15"));
    small_rgb.run(queue, frame, kept, count, tensor);

    std::vector<Region> wide = all;
    std::erase_if(wide, [](const Region& region) { return region.width <= 15; });
    FrameBytes expected;
    for (const FrameBytes& slot : run_on_regions(queue, small_rgb, frame, wide))
        expected.insert(expected.end(), slot.begin(), slot.end());
    expected.resize(tensor.size(), 7);
    BOOST_TEST((to_host(tensor) == expected));
    BOOST_TEST(is_within(rounded_code, std::span(expected).subspan(45 * (wide.size() - 1), 45),
                         region_resized(picture, wide.back(), 5, 3)));

    // A count that is too large stops at the last region.
    const auto slots =
        run_on_regions(queue, small_rgb, frame, {kept.slice(0, 3), to_device(std::vector{~std::uint64_t{0}})});
    BOOST_TEST(slots[2] == FrameBytes(expected.begin() + 90, expected.begin() + 135));
}

RONDO_DEVICE_TEST(boxes_run_in_parts_where_their_floats_exceed_an_allocation) {
    DeviceInfo info = device.info();
    info.max_allocation = std::size_t{1} << 20;
    const Queue limited(test::limited_device(device, info));
    const FrameFormat format{PixelFormat::grey, 40, 30};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    const Recipe recipe{{Resize{512, 256}, Resize{9, 7}}};
    const std::vector<Region> regions{{0, 0, 0, 9, 9}, {0, 1, 1, 9, 9}, {0, 2, 2, 9, 9}};
    const auto slots = run_on_regions(limited, recipe.chain(), test::frame_to_device(limited, format, bytes), regions);
    for (std::size_t i = 0; i < slots.size(); ++i)
        BOOST_TEST(test::matches_reference({{Rectangle{i, i, 9, 9}, Resize{512, 256}, Resize{9, 7}}}, format, bytes,
                                           slots[i]));
}

RONDO_DEVICE_TEST(wild_boxes_give_the_same_bytes_on_every_device) {
    Dice dice(6);
    const FrameFormat format{PixelFormat::nv12, 41, 31};
    const test::GuardedFrame frame = test::padded_frame(queue, format, 1, test::random_frame_bytes(format, 3));
    const std::vector<Region> regions = test::wild_regions(dice, 300);
    DeviceInfo other = device.info();
    other.type = other.type == DeviceType::cpu ? DeviceType::gpu : DeviceType::cpu;
    for (const DeviceInfo& tuned_for : {device.info(), other}) {
        const Chain chain = Chain().letterbox(19, 13, {.fill = {0.5F, 0, 1}}).convert(PixelFormat::rgb48);
        rondo::detail::ChainState::of(chain).force_tuning(fusion::Tuning::of(tuned_for));
        FrameBytes all;
        for (const FrameBytes& slot : run_on_regions(queue, chain, frame.frame(), to_device(regions)))
            all.insert(all.end(), slot.begin(), slot.end());
        BOOST_TEST(test::checksum_of(all) == 3869914639U);
    }
}

RONDO_DEVICE_TEST(boxes_go_back_from_a_letterbox_to_their_frames) {
    const std::vector frames{allocate_frame(device, {PixelFormat::nv12, 1920, 1080}),
                             allocate_frame(device, {PixelFormat::rgb, 100, 200})};
    const Buffer<Region> boxes = to_device<Region>(
        {{0, 320, 320, 64, 32}, {1, 160, 0, 320, 640}, {2, 1, 2, 3, 4}, {0, 5, 5, -1, 5}, {0, 1, 1, 1, 1}});
    Chain().letterbox(640, 640).map_to_input(queue, frames, {boxes, to_device<std::uint64_t>({4})}, boxes);
    BOOST_TEST(
        (to_host(boxes) ==
         std::vector<Region>{{0, 960, 540, 192, 96}, {1, 0, 0, 100, 200}, {2, 1, 2, 3, 4}, {}, {0, 1, 1, 1, 1}}));

    Chain().turn(1).map_to_input(queue, frames[1], {{0, 10, 20, 30, 40}}, boxes);
    BOOST_TEST((to_host(boxes)[0] == Region{0, 20, 160, 40, 30}));
    BOOST_TEST(
        refused([&] { Chain().map_to_input(queue, frames, boxes, boxes.slice(0, 2)); }, {"5 regions", "room for 2"}));
    BOOST_TEST(refused([&] { Chain().map_to_input(queue, frames, boxes.slice(1, 2), boxes); }, {"overlap"}));
}

RONDO_DEVICE_TEST(what_cannot_run_on_boxes_is_refused) {
    const DeviceFrame frame = allocate_frame(device, {PixelFormat::rgb, 40, 30});
    const Buffer<std::uint8_t> tensor(device, 120);
    const std::vector<Region> two(2, {0, 0, 0, 9, 9});
    for (const auto& [text, word] : {std::pair{"convert=bgr", "no fixed one"},
                                     {"blur=1,resize=5x3", "blur comes before"},
                                     {"pixelate=4,resize=5x3", "pixelate comes before"},
                                     {"map=x,resize=5x3", "map comes before"},
                                     {"resize=5x0", "letterbox"},
                                     {"resize=7x3", "need 126 elements"}}) {
        const Chain chain = Chain::parse(text);
        BOOST_TEST(refused([&] { chain.run(queue, frame, two, tensor); }, {word}));
    }
    BOOST_TEST(refused([&] { small_rgb.run(queue, std::span(&frame, 0), two, tensor); }, {"no frames"}));
    BOOST_TEST(refused([&] { small_rgb.run(queue, frame, two, Buffer<std::uint64_t>(), tensor); }, {"count"}));
    BOOST_TEST(refused([&] { small_rgb.run(queue, frame, tensor.slice(0, 40).as<Region>(), tensor); }, {"overlap"}));
    BOOST_TEST(refused([&] { small_rgb.run(queue, frame, two, tensor.as<float>()); }, {"float"}));
    const std::uint64_t launches = device.counters().launches;
    small_rgb.run(queue, frame, std::vector<Region>(), Buffer<std::uint8_t>());
    BOOST_TEST(device.counters().launches == launches);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

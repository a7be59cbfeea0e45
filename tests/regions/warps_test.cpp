#include "regions/region_support.hpp"
#include "video/chain/state.hpp"

BOOST_AUTO_TEST_SUITE(regions)
BOOST_AUTO_TEST_SUITE(warps)

using namespace rondo;
using namespace rondo::video;
using namespace test::reference;
using test::Dice;
using test::FrameBytes;
using test::refused;
using test::run_chain;

namespace {

constexpr Homography same_place{1, 0, 0, 0, 1, 0, 0, 0, 1};

Homography random_matrix(Dice& dice) {
    const auto number = [&](double size) { return static_cast<double>(test::number_between(dice, -size, size)); };
    const double angle = number(3);
    const double zoom = 1.2 + number(0.7);
    return {zoom * std::cos(angle),
            -zoom * std::sin(angle) + number(0.2),
            20 + number(20),
            zoom * std::sin(angle),
            zoom * std::cos(angle),
            15 + number(15),
            number(0.002),
            number(0.002),
            1};
}

void check_warps(const Queue& queue, ResizeFilter filter, Border border) {
    Dice dice(static_cast<std::uint32_t>(border));
    for (int round = 0; round < 8; ++round) {
        const RgbPicture picture(round == 0 ? 1 : 3 + dice.below(50), 3 + dice.below(30), round);
        const Homography matrix = random_matrix(dice);
        const WarpOptions options{filter, border, dice.fill()};
        const Chain chain = Chain().warp(53, 29, matrix, options);
        BOOST_TEST_INFO_SCOPE(to_string(picture.format) << ": " << to_string(chain));
        BOOST_TEST(is_within(rounded_code, run_chain(queue, chain, picture.format, picture.bytes, round % 2),
                             warped(picture, 53, 29, backwards(matrix), options)));
    }
}

/// A matrix that only scales does what a resize does, between any other stages and in any format.
void check_as_resize(const Queue& queue, std::uint32_t seed, std::optional<PixelFormat> pixels = {}) {
    Dice dice(seed);
    const FrameFormat format{pixels.value_or(dice.pixels()), 9 + dice.below(60), 9 + dice.below(30), dice.colour()};
    FrameBytes bytes = test::random_frame_bytes(format, seed);
    if (pixel_info(format.pixels).has_alpha())
        test::paint(format, bytes, 3, [](auto x, auto y) { return (x + y) % 3 == 0 ? 0.7 : 0.9; });
    Recipe recipe{{dice.stage(std::array{Dice::crop, Dice::flip, Dice::turn}[dice.below(3)], format)}};
    const FrameFormat before = recipe.chain().output_format(format);
    const Resize resize{
        8 + dice.below(60),
        8 + dice.below(30),
        {dice.below(2) == 0 ? ResizeFilter::bilinear : ResizeFilter::bicubic, false, ResizeEdges::repeated}};
    const double across = static_cast<double>(resize.width) / static_cast<double>(before.width);
    const double down = static_cast<double>(resize.height) / static_cast<double>(before.height);
    Chain chain = recipe.chain().warp(resize.width, resize.height,
                                      {across, 0, (across - 1) / 2, 0, down, (down - 1) / 2, 0, 0, 1},
                                      {resize.options.filter, Border::repeated});
    recipe.stages.emplace_back(resize);
    for (const std::size_t kind : {std::size_t{Dice::convert}, dice.below(Dice::convert)}) {
        recipe.stages.push_back(dice.stage(kind, recipe.chain().output_format(format), dice.result_pixels()));
        chain = then(chain, recipe.stages.back());
    }
    const FrameFormat made = chain.output_format(format);
    const PixelInfo& info = pixel_info(made.pixels);
    BOOST_TEST_INFO_SCOPE("seed " << seed << ", " << to_string(format) << ": " << to_string(chain));
    BOOST_TEST(is_within(info.has_integers() ? 0.5 + std::ldexp(1e-4, static_cast<int>(info.bits)) : 2e-3,
                         samples_of(made, run_chain(queue, chain, format, bytes, 1)), run(recipe, format, bytes)));
}

}  // namespace

RONDO_DEVICE_TEST(matrices_agree_with_the_reference) {
    check_warps(queue, ResizeFilter::bilinear, Border::filled);
    check_warps(queue, ResizeFilter::bilinear, Border::mirrored_on_pixel);
    check_warps(queue, ResizeFilter::bicubic_sharp, Border::filled);
    check_warps(queue, ResizeFilter::bicubic, Border::wrapped);
}

RONDO_DEVICE_TEST_IF(every_filter_agrees_at_every_border, test::big_tests) {
    for (const ResizeFilter filter : {ResizeFilter::bilinear, ResizeFilter::bicubic, ResizeFilter::lanczos}) {
        for (int border = 0; border < 5; ++border) check_warps(queue, filter, static_cast<Border>(border));
    }
}

RONDO_DEVICE_TEST(a_matrix_that_scales_is_a_resize) {
    check_as_resize(queue, 0, PixelFormat::nv12);
}

RONDO_DEVICE_TEST_IF(a_matrix_that_scales_is_a_resize_in_many_chains, test::big_tests) {
    check_as_resize(queue, 1, PixelFormat::bgra);
    for (std::uint32_t seed = 2; seed < 80; ++seed) check_as_resize(queue, seed);
}

RONDO_DEVICE_TEST(a_pixels_centre_is_at_its_index) {
    const FrameFormat format{PixelFormat::grey, 3, 2, {.range = ColourRange::full}};
    const FrameBytes bytes{10, 20, 30, 40, 50, 60};
    const WarpOptions nearest{.filter = ResizeFilter::nearest, .fill = {1, 1, 1}};
    BOOST_TEST(run_chain(queue, Chain().warp(3, 3, {0, -1, 1, 1, 0, 0, 0, 0, 1}, nearest), format, bytes) ==
               FrameBytes({40, 10, 255, 50, 20, 255, 60, 30, 255}));
    BOOST_TEST(run_chain(queue, Chain().warp(4, 1, {1, 0, 0.6, 0, 1, -1, 0, 0, 1}, nearest), format, bytes) ==
               FrameBytes({255, 40, 50, 60}));
}

RONDO_DEVICE_TEST(a_picture_with_alpha_fades_into_a_transparent_fill) {
    const FrameFormat format{PixelFormat::rgba, 2, 2};
    const FrameBytes red{255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 255};
    const Homography shift{1, 0, 1.25, 0, 1, 0, 0, 0, 1};
    BOOST_TEST(run_chain(queue, Chain().warp(3, 1, shift), format, red) ==
               FrameBytes({0, 0, 0, 0, 255, 0, 0, 191, 255, 0, 0, 255}));
    BOOST_TEST(run_chain(queue, Chain().warp(2, 1, shift, {.fill = {0, 0, 1}, .fill_alpha = 1}), format, red) ==
               FrameBytes({0, 0, 255, 255, 191, 0, 64, 255}));
}

RONDO_DEVICE_TEST(a_remap_reads_its_coordinates_at_every_run) {
    Dice dice(2);
    const RgbPicture picture(31, 23, 1);
    const Buffer<Vec<float, 2>> coordinates(device, std::size_t{37} * 11);
    for (const bool relative : {false, true}) {
        const Chain chain = Chain().remap(37, 11, coordinates, {.fill = {0, 1, 0}, .relative = relative});
        for (const bool is_wild : {false, true}) {
            std::vector<Vec<float, 2>> map(coordinates.size());
            for (auto& pair : map) {
                for (const std::size_t axis : {0, 1})
                    pair[axis] = is_wild ? test::wild_number(dice) : test::number_between(dice, -9, 30);
            }
            queue.write(map, coordinates);
            const auto source = [&](Point at) {
                const Vec<float, 2> pair = map[static_cast<std::size_t>(at.y * 37 + at.x)];
                return Point{pair[0] + (relative ? at.x : 0), pair[1] + (relative ? at.y : 0)};
            };
            BOOST_TEST(is_within(rounded_code, run_chain(queue, chain, picture.format, picture.bytes),
                                 warped(picture, 37, 11, source, {.fill = {0, 1, 0}})));
        }
    }
}

RONDO_DEVICE_TEST(chroma_follows_a_remap_from_its_own_site) {
    const FrameFormat format{PixelFormat::nv12, 22, 14};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    std::vector<Vec<float, 2>> map;
    for (int y = 0; y < 8; ++y) {
        for (int x = 0; x < 12; ++x) map.push_back({static_cast<float>(x + 4), static_cast<float>(y + 2)});
    }
    BOOST_TEST(test::matches_reference({{Rectangle{4, 2, 12, 8}}}, format, bytes,
                                       run_chain(queue, Chain().remap(12, 8, to_device(map)), format, bytes)));
}

RONDO_DEVICE_TEST(chroma_takes_nothing_from_between_the_sides_of_a_jump) {
    const FrameFormat format{PixelFormat::nv12, 64, 64};
    FrameBytes bytes;
    for (const std::size_t c : {0, 1, 2})
        test::paint(format, bytes, c, [&](auto x, auto) { return c == 0 || x >= 24 ? 128.0 / 255 : 1; });
    const std::vector<Vec<float, 2>> map{{60, 60}, {61, 60}, {-1, -1}, {-1, -1}};
    BOOST_TEST(run_chain(queue, Chain().remap(2, 2, to_device(map)), format, bytes) ==
               FrameBytes({128, 128, 16, 16, 128, 128}));
}

RONDO_DEVICE_TEST(each_region_may_have_its_own_matrix) {
    Dice dice(3);
    const RgbPicture picture(40, 30, 1);
    const DeviceFrame frame = test::frame_to_device(queue, picture.format, picture.bytes);
    std::vector<Homography> matrices{{1, 2, 3, 2, 4, 6, 0, 0, 1}, {NAN, 0, 0, 0, 1, 0, 0, 0, 1}, {}, same_place};
    while (matrices.size() < 12) matrices.push_back(random_matrix(dice));
    std::vector<float> entries;
    for (const Homography& matrix : matrices) entries.insert(entries.end(), matrix.begin(), matrix.end());
    std::vector<Region> regions(matrices.size(), {0, 0, 0, 40, 30});
    regions[3] = {0, 7, 4, 10, 1};

    const Chain chain = Chain().warp(33, 21, to_device(entries), {.fill = {1, 1, 1}});
    const auto slots = test::run_on_regions(queue, chain, frame, regions);
    FrameBytes blank(slots[0].size(), 255);
    for (std::size_t i = 0; i < 3; ++i) BOOST_TEST(slots[i] == blank);
    std::copy_n(picture.bytes.begin() + std::ptrdiff_t{3} * (4 * 40 + 7), 30, blank.begin());
    BOOST_TEST(slots[3] == blank);

    const Buffer<std::uint8_t> batch(device, matrices.size() * blank.size());
    chain.run(queue, std::vector(matrices.size(), frame), batch);
    for (std::size_t i = 4; i < slots.size(); ++i) {
        BOOST_TEST(
            is_within(rounded_code, slots[i], warped(picture, 33, 21, backwards(matrices[i]), {.fill = {1, 1, 1}})));
        BOOST_TEST(to_host(batch.slice(i * blank.size(), blank.size())) == slots[i]);
    }
    regions.emplace_back();
    BOOST_TEST(refused([&] { test::run_on_regions(queue, chain, frame, regions); }, {"12 matrices for 13"}));
}

RONDO_DEVICE_TEST(wild_matrices_give_the_same_bytes_on_every_device) {
    Dice dice(7);
    const FrameFormat format{PixelFormat::nv12, 41, 31};
    const test::GuardedFrame frame = test::padded_frame(queue, format, 1, test::random_frame_bytes(format, 3));
    std::vector<Region> regions = test::wild_regions(dice, 200);
    std::vector<float> entries;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        if (i % 2 == 0) regions[i] = test::region_near(dice, 0, format);
        // No sine, whose last bit may differ between hosts.
        for (const double usual : same_place)
            entries.push_back(dice.below(8) == 0 ? test::wild_number(dice)
                                                 : static_cast<float>(usual) + test::number_between(dice, -0.03, 0.03));
    }
    DeviceInfo other = device.info();
    other.type = other.type == DeviceType::cpu ? DeviceType::gpu : DeviceType::cpu;
    for (const auto& [options, tuned_for, checksum] :
         {std::tuple{WarpOptions{}, device.info(), 3689741672U},
          {{}, other, 3689741672U},
          {{ResizeFilter::bicubic, Border::wrapped}, device.info(), 766387487U}}) {
        const Chain chain = Chain().warp(19, 13, to_device(entries), options).convert(PixelFormat::p016);
        rondo::detail::ChainState::of(chain).force_tuning(fusion::Tuning::of(tuned_for));
        FrameBytes all;
        for (const FrameBytes& slot : test::run_on_regions(queue, chain, frame.frame(), regions))
            all.insert(all.end(), slot.begin(), slot.end());
        BOOST_TEST(test::checksum_of(all) == checksum);
    }
}

BOOST_AUTO_TEST_CASE(the_mapping_follows_a_warp) {
    const Homography matrix{0.9, 0.2, 5, -0.1, 1.1, 7, 0.001, 0.002, 1};
    const Chain chain = Chain().crop({10, 20, 100, 100}).warp(80, 60, matrix).turn(1).resize(120, 160);
    const Mapping mapping = chain.mapping({PixelFormat::rgb, 200, 200});
    const Point index = backwards(matrix)({30, 40});
    const Point input{index.x + 10.5, index.y + 20.5};
    const Point output = mapping.to_output(input);
    BOOST_TEST(std::hypot(output.x - 2 * (60 - 40.5), output.y - 2 * 30.5) < 1e-9);
    BOOST_TEST(std::hypot(mapping.to_input(output).x - input.x, mapping.to_input(output).y - input.y) < 1e-9);
    BOOST_TEST(
        Chain().warp(8, 8, matrix).convert(PixelFormat::rgb_planar_float).normalise({}, {2, 2, 2}).kernel_count() ==
        1U);
}

BOOST_AUTO_TEST_CASE(a_warp_has_a_text_form) {
    const std::string text =
        "warp=64x48:matrix=0.1/-2/3/4/5.5/6/0/0.001/1:filter=bicubic:border=wrapped:fill=1/0/0:fill_alpha=1,regions=0/"
        "1/0:reads_around=true";
    BOOST_TEST(to_string(Chain::parse(text)) == text);
    BOOST_TEST(to_string(Chain::parse("Warp = 8x8 : matrix = 1/0/2/0/1/3")) == "warp=8x8:matrix=1/0/2/0/1/3/0/0/1");
    BOOST_TEST(refused([] { Chain::parse("warp=8x8:matrix=1/0/2/0"); }, {"six or nine"}));
    BOOST_TEST(refused([] { Chain::parse("warp=8x8:matrix=1/0/0/0/1/0:border=wraped"); }, {"wrapped"}));
}

RONDO_DEVICE_TEST(what_cannot_be_warped_is_refused) {
    for (const Homography& matrix : {Homography{},
                                     {1, 2, 3, 2, 4, 5, 0, 0, 1},
                                     {1, 0, 5, 0, 1, 5},
                                     {0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9},
                                     {INFINITY, 0, 0, 0, 1, 0, 0, 0, 1}}) {
        BOOST_TEST(refused([&] { (void)Chain().warp(8, 8, matrix); }, {"cannot be inverted"}));
    }
    BOOST_CHECK_NO_THROW((void)Chain().warp(8, 8, {1e-200, 0, 0, 0, 1e-200, 0, 0, 0, 1e-200}));
    BOOST_TEST(refused([] { (void)Chain().warp(8, 8, same_place, {ResizeFilter::area}); }, {"area"}));
    BOOST_TEST(refused([&] { (void)Chain().warp(8, 8, Buffer<float>(device, 6)); }, {"nine"}));

    const Buffer<Vec<float, 2>> coordinates(device, 64);
    BOOST_TEST(refused([&] { (void)Chain().remap(8, 9, coordinates); }, {"64 coordinates", "72"}));
    const Chain remap = Chain().remap(8, 8, coordinates);
    const DeviceFrame input = allocate_frame(device, {PixelFormat::rgb, 8, 8});
    BOOST_TEST(refused(
        [&] {
            remap.run(queue, input, DeviceFrame(FrameLayout::packed(input.format()), coordinates.as<std::uint8_t>()));
        },
        {"overlap"}));
    BOOST_TEST(refused([&] { remap.mapping(input.format()); }, {"remap"}));
    BOOST_TEST(refused([&] { to_string(remap); }, {"no text"}));
    BOOST_TEST(refused([] { undistortion_map({}, 8, 8); }, {"camera", "inverted"}));
    BOOST_TEST(refused([] { undistortion_map({same_place, {1, 2, 3}}, 8, 8); }, {"3 numbers"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

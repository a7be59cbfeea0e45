#include "regions/region_support.hpp"
#include "video/limited_device.hpp"

BOOST_AUTO_TEST_SUITE(regions)
BOOST_AUTO_TEST_SUITE(drawing)

using namespace rondo;
using namespace rondo::video;
using test::component_of;
using test::Dice;
using test::FrameBytes;
using test::refused;
using test::reference::is_within;

namespace {

/// The components of a frame without alpha, in double precision.
class Sketch {
public:
    Sketch(const FrameFormat& format, const FrameBytes& bytes) : format_(format) {
        for (std::size_t c = 0; c < pixel_info(format.pixels).component_count; ++c)
            components_.push_back(component_of(format, bytes, c));
    }

    /// `share` says how much of a pixel is covered.
    void lay(const Rgba& colour, const std::function<double(double x, double y)>& share) {
        const PixelInfo& info = pixel_info(format_.pixels);
        const FrameFormat dot{PixelFormat::rgb_planar_float, 4, 2};
        std::vector<float> floats;
        for (const float value : {colour.red, colour.green, colour.blue}) floats.insert(floats.end(), 8, value);
        FrameBytes bytes(floats.size() * sizeof(float));
        std::memcpy(bytes.data(), floats.data(), bytes.size());
        const PixelFormat planar = info.model == ColourModel::rgb ? PixelFormat::rgb_planar_float
                                   : info.bits == 8               ? PixelFormat::yuv444p
                                                                  : PixelFormat::yuv444p10;
        const std::vector<double> codes =
            test::reference::run({{test::reference::Convert{planar, format_.colour}}}, dot, bytes);

        for (std::size_t c = 0; c < components_.size(); ++c) {
            const double code =
                codes[8 * c] * (info.model == ColourModel::rgb && info.has_integers() ? (1 << info.bits) - 1 : 1);
            const std::size_t across = c == 0 ? 1 : 1U << info.chroma_shift_x;
            const std::size_t down = c == 0 ? 1 : 1U << info.chroma_shift_y;
            const std::size_t step = is_interlaced(format_.fields) && down == 2 ? 2 : 1;
            for (std::size_t i = 0; i < components_[c].size(); ++i) {
                const std::size_t row = i / format_.component_width(c);
                const std::size_t top = row / step * step * down + row % step;
                double covered = 0;
                for (std::size_t k = 0; k < across * down; ++k) {
                    const std::size_t x =
                        std::min(i % format_.component_width(c) * across + k % across, format_.width - 1);
                    const std::size_t y = top + k / across * step < format_.height ? top + k / across * step : top;
                    covered += share(static_cast<double>(x) + 0.5, static_cast<double>(y) + 0.5);
                }
                components_[c][i] +=
                    colour.alpha * covered / static_cast<double>(across * down) * (code - components_[c][i]);
            }
        }
    }

    /// A frame is rounded after each shape.
    void check(const FrameBytes& found, double codes = 1.5) const {
        const double tolerance = pixel_info(format_.pixels).has_integers() ? codes : 2e-3;
        for (std::size_t c = 0; c < components_.size(); ++c) {
            BOOST_TEST_INFO_SCOPE(to_string(format_) << ", component " << c);
            BOOST_TEST(is_within(tolerance, component_of(format_, found, c), components_[c]));
        }
    }

private:
    FrameFormat format_;
    std::vector<std::vector<double>> components_;
};

bool is_in(const Region& box, double x, double y, double inset = 0) {
    const auto rounded = [](float edge) { return std::floor(edge + 0.5); };
    return x > rounded(box.x) + inset && x < rounded(box.x + box.width) - inset && y > rounded(box.y) + inset &&
           y < rounded(box.y + box.height) - inset;
}

void check_boxes(const Queue& queue, const FrameFormat& format, std::uint32_t seed) {
    Dice dice(seed);
    const FrameBytes bytes = test::random_frame_bytes(format, seed);
    const test::GuardedFrame frame = test::padded_frame(queue, format, seed % 3, bytes);
    const std::vector<Rgba> palette{{1, 0, 0}, {0.2F, 0.9F, 0.5F, 0.75F}, {0, 0, 1}};
    std::vector<Region> boxes(7);
    for (Region& box : boxes) box = test::region_near(dice, 0, format);
    const auto thickness = static_cast<float>(1 + dice.below(6));
    const float fill = seed % 2 == 0 ? 0 : 0.5F;
    draw_boxes(queue, frame.frame(), boxes, {.thickness = thickness, .fill_opacity = fill, .palette = palette});

    Sketch sketch(format, bytes);
    for (std::size_t i = 0; i < boxes.size(); ++i)
        sketch.lay(palette[i % 3], [&](double x, double y) {
            return is_in(boxes[i], x, y, thickness) ? fill : is_in(boxes[i], x, y) ? 1.0F : 0.0F;
        });
    sketch.check(frame.read());
}

const FrameFormat plain_grey{PixelFormat::grey, 200, 60, {.range = ColourRange::full}};

std::string draws_text(const DeviceInfo&) {
    return test::unless(Font::is_supported(), "this build cannot draw text");
}

FrameBytes text_on_black(const Queue& queue, const Font& font, std::string_view text, const TextOptions& options = {}) {
    const test::GuardedFrame frame = test::padded_frame(queue, plain_grey, 1, FrameBytes(12000, 0));
    draw_text(queue, frame.frame(), font, text, options);
    return frame.read();
}

/// Whether the ink of `part`, drawn alone, is also at the left of `whole`.
bool starts_with(const Queue& queue, const Font& font, std::string_view whole, std::string_view part) {
    const FrameBytes all = text_on_black(queue, font, whole);
    const FrameBytes some = text_on_black(queue, font, part);
    return std::ranges::equal(some, all, [](int own, int other) { return own == 0 || own == other; });
}

}  // namespace

RONDO_DEVICE_TEST(boxes_agree_with_the_reference) {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        const Colour colour{static_cast<ColourMatrix>(seed % 3), static_cast<ColourRange>(seed / 3)};
        check_boxes(
            queue,
            {PixelFormat::nv12, 299 + seed, 135 + seed, colour, seed < 3 ? Fields::progressive : Fields::top_first},
            seed);
    }
    for (const PixelFormat pixels : {PixelFormat::p010, PixelFormat::yuyv, PixelFormat::rgb_planar_half})
        check_boxes(queue, {pixels, 141, 71}, 1);
}

RONDO_DEVICE_TEST_IF(boxes_are_drawn_on_every_kind_of_format, test::big_tests) {
    for (const PixelInfo& info : pixel_formats()) {
        const bool has_codes = info.model == ColourModel::rgb || info.bits <= 10;
        if (info.model != ColourModel::bayer && !info.has_alpha() && has_codes)
            check_boxes(queue, {info.format, 141, 71}, 1);
    }
}

RONDO_DEVICE_TEST(wild_boxes_touch_only_their_own_pixels_on_every_class_of_device) {
    DeviceInfo other = device.info();
    other.type = other.type == DeviceType::cpu ? DeviceType::gpu : DeviceType::cpu;
    for (const Queue& own : {queue, Queue(test::limited_device(device, other))}) {
        Dice dice(1);
        const FrameFormat small{PixelFormat::nv12, 40, 30};
        const test::GuardedFrame untouched = test::padded_frame(own, small, 1, FrameBytes(1800, 9));
        draw_boxes(own, untouched.frame(), test::regions_of_nothing(), {.fill_opacity = 1});
        BOOST_TEST(untouched.read() == FrameBytes(1800, 9));

        const FrameFormat format{PixelFormat::nv12, 141, 71};
        const test::GuardedFrame frame = test::padded_frame(own, format, 1, test::random_frame_bytes(format, 1));
        const std::vector<Rgba> palette{{1, 0, 0, 0.1F}, {0, 1, 1, 0.2F}};
        const std::vector<Region> boxes = test::wild_regions(dice, 600);
        draw_boxes(own, frame.frame(), boxes, {.thickness = 3, .fill_opacity = 0.1F, .palette = palette});
        std::vector<Line> lines;
        for (const Region& box : std::span(boxes).first(300))
            lines.push_back({box.frame, box.x, box.y, 2 * box.width, box.height});
        draw_lines(own, frame.frame(), lines, {.thickness = 1.5F, .palette = palette});
        BOOST_TEST(test::checksum_of(frame.read()) == 2163515849U);
    }
}

RONDO_DEVICE_TEST(boxes_on_the_device_go_to_their_frames_by_count_and_class) {
    const FrameFormat format{PixelFormat::grey, 4, 1, {.range = ColourRange::full}};
    const std::vector frames{test::frame_to_device(queue, format, FrameBytes(4, 0)),
                             test::frame_to_device(queue, format, FrameBytes(4, 0))};
    const Buffer<Region> boxes =
        to_device<Region>({{1, 0, 0, 2, 1}, {0, 2.6F, 0, 0.1F, 1}, {1, 1, 0, 2, 1}, {0, 0, 0, 4, 1}});
    const std::vector<Rgba> palette{{1, 1, 1}, {0.2F, 0.2F, 0.2F}};
    draw_boxes(queue, frames, {boxes, to_device<std::uint64_t>({3})},
               {.palette = palette, .classes = to_device<std::uint32_t>({1, 4, 0, 0})});
    BOOST_TEST(test::frame_to_host(queue, frames[0]) == FrameBytes({0, 0, 0, 255}));
    BOOST_TEST(test::frame_to_host(queue, frames[1]) == FrameBytes({51, 255, 255, 0}));
}

RONDO_DEVICE_TEST(paint_takes_the_frames_light_and_keeps_alpha_straight) {
    const FrameFormat hdr{PixelFormat::p010, 2, 2, {ColourMatrix::bt2020, {}, {}, Primaries::bt2020, Transfer::pq}};
    const DeviceFrame bright = test::frame_to_device(queue, hdr, FrameBytes(12, 0));
    draw_boxes(queue, bright, {{0, 0, 0, 2, 2}}, {.colour = {1, 1, 1}});
    BOOST_TEST(test::reference::samples_of(hdr, test::frame_to_host(queue, bright)) ==
               std::vector<double>({573, 573, 573, 573, 512, 512}));

    const DeviceFrame layer =
        test::frame_to_device(queue, {PixelFormat::rgba, 3, 1}, {0, 0, 255, 0, 0, 0, 250, 170, 1, 2, 3, 0});
    draw_boxes(queue, layer, {{0, 0, 0, 2, 1}}, {.colour = {0.8F, 0, 0, 0.4F}});
    BOOST_TEST(test::frame_to_host(queue, layer) == FrameBytes({204, 0, 0, 102, 102, 0, 125, 204, 1, 2, 3, 0}),
               boost::test_tools::per_element());
}

RONDO_DEVICE_TEST(lines_are_smooth_with_round_ends) {
    Dice dice(3);
    const FrameFormat format{PixelFormat::nv12, 300, 140};
    const FrameBytes bytes = test::random_frame_bytes(format, 1);
    for (const float thickness : {0.5F, 5.0F}) {
        std::vector<Line> lines{{0, 128, 64, 128, 64}};
        while (lines.size() < 6) {
            const auto place = [&] { return test::number_between(dice, -50, 300); };
            lines.push_back({0, place(), place(), place(), place()});
        }
        const test::GuardedFrame frame = test::padded_frame(queue, format, 1, bytes);
        const LineOptions options{{1, 0.5F, 0}, thickness};
        thickness < 1 ? draw_lines(queue, frame.frame(), lines, options)
                      : draw_lines(queue, frame.frame(), to_device(lines), options);
        Sketch sketch(format, bytes);
        for (const Line& line : lines) {
            sketch.lay(options.colour, [&](double x, double y) {
                const Point way{static_cast<double>(line.to_x) - line.from_x,
                                static_cast<double>(line.to_y) - line.from_y};
                const double along = std::clamp(
                    ((x - line.from_x) * way.x + (y - line.from_y) * way.y) / (way.x * way.x + way.y * way.y + 1e-9),
                    0.0, 1.0);
                const double away = std::hypot(x - line.from_x - along * way.x, y - line.from_y - along * way.y);
                return std::clamp(std::max(thickness, 1.0F) / 2 + 0.5 - away, 0.0, 1.0) * std::min(thickness, 1.0F);
            });
        }
        sketch.check(frame.read());
    }
}

RONDO_DEVICE_TEST(a_mask_is_stretched_over_its_region) {
    const FrameFormat format{PixelFormat::grey, 10, 2, {.range = ColourRange::full}};
    const std::vector<Region> regions{{0, 1, 0, 8, 1}, {0, -2, 1, 8, 1}};
    const DeviceFrame soft = test::frame_to_device(queue, format, FrameBytes(20, 50));
    draw_masks(queue, soft, regions, to_device<float>({0, 1, 1, 0}), 2, 1, {.colour = {1, 1, 1}, .threshold = 0.3F});
    BOOST_TEST(test::frame_to_host(queue, soft) ==
               FrameBytes({50, 50, 50, 50, 255, 255, 255, 255, 255, 50, 255, 255, 255, 50, 50, 50, 50, 50, 50, 50}));
    const DeviceFrame hard = test::frame_to_device(queue, format, FrameBytes(20, 50));
    draw_masks(queue, hard, regions, to_device<std::uint8_t>({0, 1, 255, 0}), 2, 1, {.colour = {0, 0, 0, 0.5F}});
    BOOST_TEST(test::frame_to_host(queue, hard) ==
               FrameBytes({50, 50, 50, 50, 50, 25, 25, 25, 25, 50, 25, 25, 50, 50, 50, 50, 50, 50, 50, 50}));
    BOOST_TEST(refused([&] { draw_masks(queue, hard, regions, Buffer<float>(device, 3), 2, 1); }, {"need 4"}));
}

RONDO_DEVICE_TEST(what_cannot_be_drawn_is_refused) {
    const DeviceFrame frame = allocate_frame(device, plain_grey);
    const std::vector<Region> two(2, {0, 0, 0, 9, 9});
    const std::vector<std::string> labels{"a"};
    BOOST_TEST(refused([&] { draw_boxes(queue, frame, two, {.colour = {255, 0, 0}}); }, {"divide code values by 255"}));
    BOOST_TEST(refused([&] { draw_lines(queue, frame, {{0, 1, 1, 5, 5}}, {.thickness = NAN}); }, {"thickness"}));
    BOOST_TEST(
        refused([&] { draw_boxes(queue, frame, two, {.classes = Buffer<std::uint32_t>(device, 1)}); }, {"1 classes"}));
    BOOST_TEST(refused([&] { draw_boxes(queue, frame, two, {.labels = labels}); }, {"font is missing"}));
    BOOST_TEST(
        refused([&] { draw_boxes(queue, allocate_frame(device, {PixelFormat::bayer_rggb8, 8, 8}), two); }, {"mosaic"}));
    BOOST_TEST(refused([&] { draw_boxes(queue, frame, frame.plane(0).bytes.slice(0, 40).as<Region>()); }, {"overlap"}));
}

RONDO_DEVICE_TEST_IF(text_fills_the_box_that_it_measures, draws_text) {
    const Font font(20);
    const auto [width, height] = font.measure("Wide");
    BOOST_TEST((width > 40 && width < 70 && height >= 20 && height < 30));
    BOOST_TEST((font.measure("Wide\r\nl") == TextSize{width, 2 * height}));
    const FrameBytes drawn = text_on_black(queue, font, "Wide", {.x = 131, .y = 9, .background = {0.2F, 0.2F, 0.2F}});
    const FrameBytes moved = text_on_black(queue, font, "Wide", {.x = -9, .y = -3, .background = {0.2F, 0.2F, 0.2F}});
    for (std::size_t i = 0; i < drawn.size(); ++i) {
        const std::size_t x = i % 200 - 131;
        const std::size_t y = i / 200 - 9;
        BOOST_TEST_REQUIRE((drawn[i] >= 51) == (x < width && y < height));
        if (x >= 9 && x < width && y >= 3 && y < height) BOOST_TEST_REQUIRE(drawn[i] == moved[(y - 3) * 200 + x - 9]);
    }
    BOOST_TEST(std::ranges::count(drawn, 255) > 30);
}

RONDO_DEVICE_TEST_IF(text_is_shaped_and_stays_text, draws_text) {
    const Font font(20);
    BOOST_TEST(text_on_black(queue, font, "e\u0301") == text_on_black(queue, font, "\u00e9"));
    BOOST_TEST(text_on_black(queue, font, "\ufeffa") == text_on_black(queue, font, "a"));
    BOOST_TEST(text_on_black(queue, font, "a\xff") == text_on_black(queue, font, "a\ufffd"));
    // Hebrew runs from the right, and the number after it still from the left.
    BOOST_TEST(starts_with(queue, font, "\u05d0\u05d1 17", "17"));
    BOOST_TEST(!starts_with(queue, font, "\u05d0\u05d1 17", "71"));
    BOOST_TEST(starts_with(queue, font, "{} %s\\n<b>", "{} %s\\"));
    BOOST_TEST(font.measure(std::string_view("a\0b", 3)).width >= font.measure("ab").width);
    BOOST_TEST(text_on_black(queue, font, "", {.background = {1, 1, 1}}) == FrameBytes(12000, 0));
    BOOST_TEST(refused([&] { text_on_black(queue, font, std::string(max_text_bytes + 1, 'a')); }, {"4096"}));
}

RONDO_DEVICE_TEST_IF(a_label_lies_above_its_box_and_within_the_frame, draws_text) {
    const Font font(14);
    const std::vector<std::string> labels{"car", "person"};
    const auto [width, height] = font.measure("person");
    const std::vector<Region> boxes{{0, 10, 30, 50, 20}, {0, 190, 2, 9, 50}, {0, 80, 30, 9, 9}, {0, 300, 30, 9, 9}};
    const DeviceFrame frame = test::frame_to_device(queue, plain_grey, FrameBytes(12000, 0));
    draw_boxes(
        queue, frame, boxes,
        {.colour = {1, 1, 1}, .labels = labels, .font = font, .classes = to_device<std::uint32_t>({0, 1, 2, 0})});

    const DeviceFrame expected = test::frame_to_device(queue, plain_grey, FrameBytes(12000, 0));
    draw_boxes(queue, expected, boxes, {.colour = {1, 1, 1}});
    draw_text(queue, expected, font, "car", {10, 30 - static_cast<std::ptrdiff_t>(height), {0, 0, 0}, {1, 1, 1}});
    draw_text(queue, expected, font, "person", {200 - static_cast<std::ptrdiff_t>(width), 2, {0, 0, 0}, {1, 1, 1}});
    BOOST_TEST((test::frame_to_host(queue, frame) == test::frame_to_host(queue, expected)));
}

RONDO_DEVICE_TEST_IF(text_is_upright_as_the_frame_is_shown, draws_text) {
    const Font font(14);
    const std::vector<std::string> labels{"car"};
    const auto shown = [&](const FrameOrientation& orientation) {
        FrameFormat format = plain_grey;
        format.orientation = orientation;
        if (static_cast<int>(orientation.clockwise_degrees) % 180 != 0) std::swap(format.width, format.height);
        const DeviceFrame frame = test::frame_to_device(queue, format, FrameBytes(12000, 0));
        const Buffer<Region> box(device, 1);
        Chain().upright().map_to_input(queue, frame, {{0, 10, 30, 50, 20}}, box);
        draw_boxes(queue, frame, box, {.labels = labels, .font = font});
        draw_text(queue, frame, font, "Gate 4", {.x = 101, .y = 7});

        const FrameBytes stored = test::frame_to_host(queue, frame);
        const Mapping mapping = Chain().upright().mapping(format);
        FrameBytes turned;
        for (int i = 0; i < 12000; ++i) {
            const int row = i / 200;
            const Point from = mapping.to_input({i % 200 + 0.5, row + 0.5});
            turned.push_back(
                stored[static_cast<std::size_t>(from.y) * format.width + static_cast<std::size_t>(from.x)]);
        }
        return turned;
    };
    for (const FrameOrientation& orientation : {FrameOrientation{false, 90}, {true, 0}, {false, 180}, {true, 270}})
        BOOST_TEST((shown(orientation) == shown({})));
}

RONDO_DEVICE_TEST_IF(a_full_atlas_is_replaced_and_serves_other_queues, draws_text) {
    const Font font(max_font_size);
    const TextOptions on_a_stroke{.x = -250, .y = -500};
    const FrameBytes first = text_on_black(queue, font, "H", on_a_stroke);
    BOOST_TEST(std::ranges::count(first, 255) > 1000);
    for (const char* text : {"ABCDEFGIJKLMNOPQ", "RSTUVWXYZ", "abcdefghijklmnopqrstuvwxyz0123456789"}) {
        text_on_black(queue, font, text);
        BOOST_TEST((text_on_black(Queue(device), font, "H", on_a_stroke) == first));
    }
}

RONDO_DEVICE_TEST_IF(a_font_that_is_missing_says_so, draws_text) {
    BOOST_TEST(refused([] { Font("no such font.ttf", 12); }, {"no such font.ttf", "missing"}));
    BOOST_TEST(refused([] { Font("/proc/self/exe", 12); }, {"outline font"}));
    BOOST_TEST(refused([] { Font(0); }, {"size"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

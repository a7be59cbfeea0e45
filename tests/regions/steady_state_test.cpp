#include <fmt/format.h>

#include "regions/suppression_reference.hpp"
#include "support/gate.hpp"

BOOST_AUTO_TEST_SUITE(regions)

using namespace rondo;
using namespace rondo::video;

RONDO_DEVICE_TEST_IF(new_boxes_matrices_places_and_labels_cost_nothing_more, test::real_device) {
    test::Dice dice(1);
    const FrameFormat format{PixelFormat::nv12, 160, 90};
    const DeviceFrame frame = test::frame_to_device(queue, format, test::random_frame_bytes(format, 1));
    const DeviceFrame logo = allocate_frame(device, {PixelFormat::yuva444p, 16, 16});
    const DeviceFrame shown = allocate_frame(device, format);
    const test::Candidates all(1, 500, 1, 3);
    const Detections found{to_device(all.regions), to_device(all.scores), to_device(all.classes)};
    const KeptDetections kept{{device, 1}, {}, {device, 20}, {}, {device, 20}};
    const Buffer<std::uint8_t> tensor(device, std::size_t{100} * 45);
    const Chain crops = Chain().resize(64, 64).resize(5, 3).convert(PixelFormat::rgb);
    const Chain blur = Chain().blur(1.4, 3);
    const std::optional<Font> font = Font::is_supported() ? std::optional(Font(12)) : std::nullopt;

    const auto step = [&](int number) {
        std::vector<Region> boxes(number == 0 ? 1 : 1 + dice.below(100));
        std::vector<std::string> labels;
        for (Region& box : boxes) {
            box = test::region_near(dice, 0, format);
            if (font) labels.push_back(fmt::format("{:c} {:03}", static_cast<char>('a' + number), dice.below(1000)));
        }
        suppress_overlaps(queue, found, kept, {.overlap = dice.fraction()});
        Chain().letterbox(64 + number, 64).map_to_input(queue, frame, {kept.regions, kept.count}, kept.regions);
        crops.run(queue, frame, kept.regions, kept.count, tensor);
        crops.run(queue, frame, boxes, tensor);
        Chain().warp(160, 90, {1, 0, 1.0 * number, 0, 1, 0, 0.001 * (number % 2), 0, 1}).run(queue, frame, shown);
        Chain().overlay(logo, {number, -number, dice.fraction()}).run(queue, frame, shown);
        blur.run_in_place(queue, shown, boxes);
        draw_boxes(queue, shown, boxes, {.labels = labels, .font = font});
    };
    for (int number = 0; number < 3; ++number) {
        step(number);
        queue.finish();
    }
    const auto before = test::costly_counters(device);
    for (int number = 3; number < 20; ++number) {
        test::Gate gate(queue);
        const Event passed = queue.mark(Timing::off);
        step(number);
        BOOST_TEST_REQUIRE(!passed.ready(), "a call waited");
        gate.open();
        queue.finish();
    }
    BOOST_TEST(test::costly_counters(device) == before, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

#include <algorithm>
#include <limits>
#include <numeric>
#include <random>

#include "support/device_test.hpp"
#include "support/frames.hpp"
#include "support/refusal.hpp"

BOOST_AUTO_TEST_SUITE(video)
BOOST_AUTO_TEST_SUITE(frames)

using namespace rondo;
using namespace rondo::test;
using namespace rondo::video;
using Bytes = std::vector<std::uint8_t>;

namespace {

HostView<std::uint8_t> view_of(Bytes& bytes) {
    return HostView<std::uint8_t>::wrap(bytes.data(), bytes.size());
}

/// Planes with random gaps before them and between their rows.
FrameLayout loose_layout(const FrameFormat& format, std::mt19937& random, bool may_run_upwards) {
    const std::size_t unit = pixel_info(format.pixels).sample_bytes;
    FrameLayout layout{format};
    std::size_t end = 0;
    for (std::size_t i = 0; i < format.plane_count(); ++i) {
        const std::size_t offset = end + unit * (random() % 5);
        const std::size_t pitch = format.row_bytes(i) + unit * (random() % 7);
        const std::ptrdiff_t direction = may_run_upwards && random() % 2 == 0 ? -1 : 1;
        layout.planes[i] = {offset, direction * static_cast<std::ptrdiff_t>(pitch)};
        end = offset + pitch * format.plane_height(i);
    }
    return layout;
}

void copy_rows(const ConstHostFrame& from, const HostFrame& to) {
    for (std::size_t i = 0; i < from.planes().size(); ++i) {
        for (std::size_t y = 0; y < from.format().plane_height(i); ++y)
            std::ranges::copy(from.row(i, y), to.row(i, y).begin());
    }
}

}  // namespace

BOOST_AUTO_TEST_CASE(formats_are_found_by_value_and_by_name) {
    for (const PixelInfo& info : pixel_formats()) {
        BOOST_TEST(pixel_info(info.format).name == info.name);
        BOOST_TEST((pixel_format_named(info.name) == info.format));
    }
    BOOST_TEST((pixel_format_named("NV12") == PixelFormat::nv12));
    using enum PixelFormat;
    for (const auto& [name, format] : {std::pair{"rgb24", rgb},
                                       {"GRAY", grey},
                                       {"yuv420p10le", yuv420p10},
                                       {"yuyv422", yuyv},
                                       {"bgr0", bgrx},
                                       {"p210le", p210},
                                       {"gbrp", rgb_planar},
                                       {"bayer_gbrg16le", bayer_gbrg16}}) {
        BOOST_TEST((pixel_format_named(name) == format), name);
    }
    BOOST_TEST(refused([] { pixel_format_named("yuv240p"); }, {"yuv240p", "nearest is \"yuv420p\"", "nv12"}));
    BOOST_TEST(refused([] { pixel_format_named("yuv420p10be"); }));
    BOOST_TEST(refused([] { pixel_format_named("yuvj420p"); }, {"full range"}));
    BOOST_TEST(refused([] { FrameLayout::packed({static_cast<PixelFormat>(200), 2, 2}); }, {"200", "pixel format"}));
}

BOOST_AUTO_TEST_CASE(chroma_rounds_up) {
    const auto size = [](PixelFormat pixels, std::size_t width, std::size_t height) {
        return FrameLayout::packed({pixels, width, height}).size_bytes();
    };
    BOOST_TEST(size(PixelFormat::yuv420p, 5, 3) == 27U);
    BOOST_TEST(size(PixelFormat::yuv420p, 1, 1) == 3U);
    BOOST_TEST(size(PixelFormat::p010, 5, 3) == 54U);
    BOOST_TEST(size(PixelFormat::yuv411p, 5, 3) == 27U);
    BOOST_TEST(size(PixelFormat::bgr, 5, 3) == 45U);
    BOOST_TEST(size(PixelFormat::uyvy, 5, 3) == 36U);
    BOOST_TEST(size(PixelFormat::yuva420p, 5, 3) == 42U);
    BOOST_TEST(size(PixelFormat::rgb_planar_float, 65536, 65536) == std::size_t{12} << 32);
    BOOST_TEST(size(PixelFormat::nv12, 0, 3) == 0U);
    BOOST_TEST(refused([&] { size(PixelFormat::grey, 65537, 1); }, {"65537", "65536"}));
}

BOOST_AUTO_TEST_CASE(a_plane_needs_no_padding_after_its_last_row) {
    const FrameFormat format{PixelFormat::grey, 6, 4};
    Bytes bytes(3 * 16 + 6);
    const auto view = view_of(bytes);
    BOOST_TEST(HostFrame(format, {{view, 16}}).row(0, 3).data() == &bytes[48]);
    BOOST_TEST(refused([&] { HostFrame(format, {{view.slice(0, 53), 16}}); }, {"plane 0", "too short", "54", "53"}));
    BOOST_TEST(refused([&] { HostFrame(format, {{view, 5}}); }, {"pitch", "5", "6"}));
    BOOST_TEST(refused([&] { HostFrame(format, {{view, std::numeric_limits<std::ptrdiff_t>::min()}}); }, {"overflow"}));
    BOOST_TEST(refused([&] { HostFrame({PixelFormat::nv12, 2, 2}, {{view, 2}}); }, {"2 planes", "1"}));
    BOOST_TEST(refused([&] { HostFrame(FrameLayout::packed({PixelFormat::rgb, 6, 4}), view); }, {"72", "54"}));
}

BOOST_AUTO_TEST_CASE(a_crop_is_a_view) {
    Bytes bytes(6 * 4 * 3 / 2);
    std::iota(bytes.begin(), bytes.end(), 0);
    const HostFrame frame = frame_over({PixelFormat::nv12, 6, 4}, bytes);
    const HostFrame part = frame.crop({2, 2, 3, 1});
    BOOST_TEST(part.row(0, 0).data() == &bytes[14]);
    BOOST_TEST(part.row(1, 0).data() == &bytes[32]);
    BOOST_TEST(part.row(1, 0).size() == 4U);
    BOOST_TEST(frame.crop({6, 4, 0, 0}).empty());
    BOOST_TEST(frame.plane_as_grey(0).row(0, 1).data() == &bytes[6]);
    BOOST_TEST(refused([&] { return frame.plane_as_grey(1); }, {"nv12"}));
    BOOST_TEST(refused([&] { return frame.crop({1, 0, 2, 2}); }, {"chroma"}));
    BOOST_TEST(refused([&] { return frame.crop({2, 0, SIZE_MAX, 2}); }, {"does not fit"}));

    const HostFrame upwards({PixelFormat::grey, 6, 4}, {{view_of(bytes), -6}});
    BOOST_TEST(upwards.crop({1, 1, 2, 2}).row(0, 0).data() == &bytes[13]);
    BOOST_TEST(upwards.crop({1, 1, 2, 2}).row(0, 1).data() == &bytes[7]);
}

RONDO_DEVICE_TEST(any_layout_goes_up_and_down_with_its_padding_untouched) {
    std::mt19937 random(1);
    for (const PixelInfo& info : pixel_formats()) {
        const FrameFormat format{info.format, 1 + random() % 40, 1 + random() % 9};
        BOOST_TEST_CONTEXT(to_string(format)) {
            Bytes samples = random_frame_bytes(format, 2);
            const FrameLayout from = loose_layout(format, random, true);
            const FrameLayout between = loose_layout(format, random, false);
            const FrameLayout to = loose_layout(format, random, true);
            const auto laid_out = [&](const FrameLayout& layout) {
                Bytes bytes(layout.size_bytes(), 0xA5);
                copy_rows(frame_over(format, samples), {layout, view_of(bytes)});
                return bytes;
            };

            Bytes source = laid_out(from);
            const Buffer<std::uint8_t> memory = to_device(Bytes(between.size_bytes(), 0xA5));
            const DeviceFrame uploaded = allocate_frame(device, format);
            Bytes result(to.size_bytes(), 0xA5);
            upload(queue, HostFrame(from, view_of(source)), uploaded);
            copy(queue, uploaded, DeviceFrame(between, memory));
            download(queue, DeviceFrame(between, memory), HostFrame(to, view_of(result))).wait();
            BOOST_TEST(to_host(memory) == laid_out(between));
            BOOST_TEST(result == laid_out(to));
        }
    }
}

RONDO_DEVICE_TEST(frames_that_do_not_match_are_refused) {
    const FrameFormat format{PixelFormat::p010, 4, 2};
    const HostFrame host = allocate_host_frame(device, format);
    const DeviceFrame frame = allocate_frame(device, format);
    BOOST_TEST(refused([&] { upload(queue, host, frame.crop({0, 0, 2, 2})); }, {"4x2 p010", "2x2 p010"}));
    BOOST_TEST(
        refused([&] { upload(queue, host, frame.with_colour({.range = ColourRange::full})); }, {"limited", "full"}));

    const Buffer<std::uint8_t> memory(device, 100);
    const FrameFormat grey{PixelFormat::grey16, 4, 2};
    BOOST_TEST(refused([&] { DeviceFrame(grey, {{memory.slice(1, 99), 8}}); }, {"multiples of 2"}));
    BOOST_TEST(refused([&] { DeviceFrame(grey, {{memory, -8}}); }, {"negative"}));
    const DeviceFrame same_chroma(format, {allocate_frame(device, format).plane(0), frame.plane(1)});
    BOOST_TEST(refused([&] { copy(queue, frame, same_chroma); }, {"video::copy", "overlaps"}));
    BOOST_TEST(frame_to_host(queue, frame_to_device(queue, {PixelFormat::nv12, 0, 8}, {})).empty());
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

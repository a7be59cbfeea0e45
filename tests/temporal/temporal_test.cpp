#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/clips.hpp"
#include "support/refusal.hpp"
#include "temporal/videos.hpp"

namespace rondo::test::over_time {
namespace {

/// Gives a sample from its values in a window, oldest first.
using Combine = double (*)(std::vector<double>& values);

double host_mean(std::vector<double>& values) {
    const float sum = std::accumulate(values.begin(), values.end(), 0.0F,
                                      [](float so_far, double value) { return so_far + static_cast<float>(value); });
    return sum * (1.0F / static_cast<float>(values.size()));
}

double host_median(std::vector<double>& values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double host_difference(std::vector<double>& values) {
    return std::abs(values[1] - values[0]);
}

Video combined_on_host(const Video& video, WindowShape shape, Combine combine) {
    Video result{video.format, {}};
    for (std::size_t now = 0; now < video.frames.size(); ++now) {
        std::vector<std::vector<Samples>> components(pixel_info(video.format.pixels).component_count);
        for (std::size_t c = 0; c < components.size(); ++c) {
            for (std::size_t i = 0; i < shape.size(); ++i) {
                const auto index = static_cast<std::ptrdiff_t>(now + i - shape.before);
                components[c].push_back(samples_of(video.format, video.clamped(index), c));
            }
        }
        std::vector<double> values;
        result.frames.push_back(paint(video.format, [&](std::size_t c, std::size_t x, std::size_t y) {
            values.clear();
            for (const Samples& samples : components[c]) values.push_back(samples.at(x, y));
            return combine(values);
        }));
    }
    return result;
}

using Operation = void (*)(const FrameWindow&, const DeviceFrame&);

void check_against_host(const Queue& queue, const Video& video, WindowShape shape, Operation operation, Combine host) {
    BOOST_TEST((filtered(queue, video, shape, operation).frames == combined_on_host(video, shape, host).frames),
               to_string(video.format) << " over " << shape.size() << " frames");
}

void check_every_format(const Queue& queue, WindowShape shape, Operation operation, Combine host) {
    for (const PixelInfo& info : pixel_formats()) {
        for (const auto& [width, height] : {std::pair(1U, 1U), {67U, 5U}, {0U, 3U}}) {
            check_against_host(queue, random_video({info.format, width, height}, 6, width), shape, operation, host);
        }
    }
    check_against_host(queue, random_video({PixelFormat::yuv420p, 1100, 11}, 3, 1), shape, operation, host);
}

void check_against_ffmpeg(const Queue& queue, const Video& video, std::initializer_list<std::size_t> mixes,
                          std::size_t radius) {
    for (const std::size_t frames : mixes) {
        BOOST_TEST((filtered(queue, video, WindowShape::last(frames), mean).frames ==
                    through_ffmpeg(video, tmix_filter(frames)).frames),
                   "the mean of " << frames << " frames of " << to_string(video.format));
    }
    const std::string filters =
        fmt::format("tpad=start={0}:stop={0}:start_mode=clone:stop_mode=clone,tmedian=radius={0}", radius);
    BOOST_TEST(
        (filtered(queue, video, WindowShape::centred(radius), median).frames == through_ffmpeg(video, filters).frames),
        "the median of " << to_string(video.format));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(temporal)
BOOST_AUTO_TEST_SUITE(operations)

RONDO_DEVICE_TEST(the_mean_matches_the_host) {
    check_every_format(queue, {.before = 2, .after = 1}, mean, host_mean);
    for (const std::size_t frames : {1, 3, 6, 14, 255}) {
        const Video video = random_video({PixelFormat::grey16, 40, 3}, 20, 1);
        check_against_host(queue, video, WindowShape::last(frames), mean, host_mean);
    }
}

RONDO_DEVICE_TEST(the_median_matches_the_host) {
    check_every_format(queue, WindowShape::centred(8), median, host_median);
    for (const PixelFormat pixels : {PixelFormat::yuv411p, PixelFormat::p010}) {
        check_against_host(queue, random_video({pixels, 67, 5}, 9, 1), WindowShape::centred(2), median, host_median);
    }
    const Video video = random_video({PixelFormat::rgb, 23, 2}, 30, 1);
    for (const std::size_t frames : {4, 16, 255}) {
        check_against_host(queue, video, WindowShape::last(frames), median, host_median);
    }
}

RONDO_DEVICE_TEST(the_difference_matches_the_host) {
    check_every_format(queue, WindowShape::last(2), difference, host_difference);
    for (const PixelFormat pixels : {PixelFormat::nv12, PixelFormat::yuv422p10, PixelFormat::rgb_planar_float}) {
        const Video video = random_video({pixels, 67, 5}, 2, 1);
        const Bytes expected = combined_on_host(video, WindowShape::last(2), host_difference).frames[1];
        for (std::size_t skew = 0; skew < 3; ++skew) {
            const GuardedFrame out = skewed_frame(queue, video.format, skew);
            difference(queue, skewed_frame(queue, video.format, skew + 1, video.frames[0]).frame(),
                       skewed_frame(queue, video.format, skew + 2, video.frames[1]).frame(), out.frame());
            BOOST_TEST(out.read() == expected);
        }
    }
}

RONDO_DEVICE_TEST(the_unused_bits_of_p010_are_ignored) {
    const Video clean = random_video({PixelFormat::p010, 19, 3}, 5, 1);
    Video dirty = clean;
    for (Bytes& frame : dirty.frames) {
        for (std::size_t i = 0; i < frame.size(); i += 2) frame[i] |= static_cast<std::uint8_t>(frame[i + 1] % 64);
    }
    for (const Operation operation : std::initializer_list<Operation>{mean, median, difference}) {
        const WindowShape shape = WindowShape::centred(2);
        BOOST_TEST(
            (filtered(queue, dirty, shape, operation).frames == filtered(queue, clean, shape, operation).frames));
    }
}

RONDO_DEVICE_TEST(crops_may_lie_side_by_side_but_not_overlap) {
    const FrameFormat format{PixelFormat::yuv420p, 60, 8};
    const auto bands = [](double right) {
        return [right](std::size_t c, std::size_t x, auto) {
            const std::size_t band = x / (c == 0 ? 20 : 10);
            return band == 0 ? 10 : band == 1 ? 50 : right;
        };
    };
    const DeviceFrame frame = frame_to_device(queue, format, paint(format, bands(0)));
    const DeviceFrame left = frame.crop({0, 0, 20, 8});
    const DeviceFrame middle = frame.crop({20, 0, 20, 8});
    difference(queue, left, middle, frame.crop({40, 0, 20, 8}));
    BOOST_TEST(refused([&] { difference(queue, left, middle, frame.crop({38, 0, 20, 8})); }, {"overlaps"}));
    BOOST_TEST(refused([&] { difference(queue, left, middle, left); }, {"overlaps"}));
    const DeviceFrame upper = frame.crop({0, 0, 20, 4});
    BOOST_TEST(refused([&] { difference(queue, upper, upper, frame.crop({18, 2, 20, 4})); }, {"overlaps"}));
    BOOST_TEST(frame_to_host(queue, frame) == paint(format, bands(40)));
}

RONDO_DEVICE_TEST(a_wrong_output_is_refused) {
    const FrameFormat format{PixelFormat::yuv444p, 8, 8};
    const DeviceFrame out = allocate_frame(device, format);
    FrameRing ring(queue, WindowShape::last(1));
    DeviceFrame slot;
    const FrameWindow window = ring.push_with(format, 0, [&](const DeviceFrame& given) { slot = given; }).at(0);
    BOOST_TEST(refused([&] { mean(window, slot); }, {"video::mean", "overlaps"}));
    BOOST_TEST(refused([&] { median(window, out.crop({0, 0, 8, 7})); }, {"video::median", "8x8", "8x7"}));
    BOOST_TEST(refused([&] { mean(window, {format, {out.plane(0), out.plane(1), out.plane(0)}}); }, {"0 and 2"}));
    BOOST_TEST(refused([&] { difference(window, out); }, {"no frame before"}));
}

RONDO_DEVICE_TEST_IF(the_mean_and_median_equal_ffmpegs, has_ffmpeg) {
    check_against_ffmpeg(queue, random_video({PixelFormat::yuv420p, 64, 16}, 20, 1), {2, 3, 6, 14}, 2);
    check_against_ffmpeg(queue, random_video({PixelFormat::yuv444p16, 32, 8}, 20, 2), {4, 14}, 8);
}

RONDO_DEVICE_TEST_IF(they_equal_ffmpegs_on_real_clips, has_clips_and_ffmpeg) {
    check_against_ffmpeg(queue, read_clip("car-detection.mp4", "null", 7, {PixelFormat::yuv420p, 768, 432}), {4}, 2);
    check_against_ffmpeg(
        queue, read_clip("hdr10-video-with-sdr-container.mp4", "crop=320:180", 6, {PixelFormat::yuv420p10, 320, 180}),
        {3}, 2);
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::over_time

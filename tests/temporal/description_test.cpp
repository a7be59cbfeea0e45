// The operations over time keep to what a frame says of itself.

#include <cmath>

#include "support/refusal.hpp"
#include "temporal/videos.hpp"

namespace rondo::test::over_time {

BOOST_AUTO_TEST_SUITE(temporal)
BOOST_AUTO_TEST_SUITE(descriptions)

RONDO_DEVICE_TEST(a_new_description_goes_with_its_frame_and_restarts_nothing) {
    std::array<FrameFormat, 4> formats;
    formats.fill({PixelFormat::yuv420p, 6, 4});
    formats[1].fields = Fields::top_first;
    formats[2].pixel_aspect = {4, 3};
    formats[2].colour.peak_nits = 600;
    formats[3].orientation.clockwise_degrees = 90;

    FrameRing ring(queue, {1, 1});
    std::size_t seen = 0;
    const auto check = [&](const std::vector<FrameWindow>& windows) {
        for (const FrameWindow& window : windows) {
            BOOST_TEST((window.format() == formats.at(seen)));
            BOOST_TEST(frame_to_host(queue, window[-1])[0] == std::max<std::size_t>(seen, 1) - 1);
            ++seen;
        }
    };
    for (std::size_t i = 0; i < formats.size(); ++i)
        check(ring.push(frame_to_device(queue, formats[i], flat_frame(formats[i], static_cast<double>(i)))));
    check(ring.flush());
    BOOST_TEST(seen == formats.size());
}

RONDO_DEVICE_TEST(fields_are_denoised_as_two_videos) {
    const Video whole = with_noise(random_video({PixelFormat::yuv420p, 40, 24, {}, Fields::top_first}, 4, 1), 8);
    const auto field_of = [](const Video& video, std::size_t parity) {
        Video field{{PixelFormat::yuv420p, 40, 12}, {}};
        for (const Bytes& frame : video.frames) {
            const std::array all{samples_of(video.format, frame, 0), samples_of(video.format, frame, 1),
                                 samples_of(video.format, frame, 2)};
            field.frames.push_back(
                paint(field.format, [&](auto c, auto x, auto y) { return all[c].at(x, 2 * y + parity); }));
        }
        return field;
    };
    const auto cleaned = [&](const Video& video) {
        Denoiser denoiser({40});
        return filtered(queue, video, denoise_window,
                        [&](const auto& window, const auto& out) { denoiser.run(window, out); });
    };
    const Video together = cleaned(whole);
    BOOST_TEST((together.frames != whole.frames));
    for (const std::size_t parity : {0, 1})
        BOOST_TEST((field_of(together, parity).frames == cleaned(field_of(whole, parity)).frames));
}

RONDO_DEVICE_TEST(frames_are_compared_in_one_light_however_they_are_shown) {
    FrameFormat format{PixelFormat::grey, 8, 8, {.transfer = Transfer::bt1886}, Fields::top_first, {4, 3}};
    const DeviceFrame frame = frame_to_device(queue, format, random_frame_bytes(format, 1));
    format.fields = Fields::progressive;
    format.pixel_aspect = {1, 1};
    BOOST_TEST(std::isinf(psnr(queue, frame, frame.described_as(format)).overall));
    format.colour.transfer = Transfer::pq;
    BOOST_TEST(refused([&] { return psnr(queue, frame, frame.described_as(format)); }, {"bt1886", "pq"}));
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::over_time

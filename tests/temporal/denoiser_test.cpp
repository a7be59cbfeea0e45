#include <algorithm>
#include <cmath>
#include <limits>

#include "support/refusal.hpp"
#include "temporal/videos.hpp"
#include "video/limited_device.hpp"

namespace rondo::test::over_time {
namespace {

Video denoised(const Queue& queue, const Video& video, Denoiser denoiser = Denoiser(),
               WindowShape shape = denoise_window) {
    return filtered(queue, video, shape, [&](const auto& window, const auto& out) { denoiser.run(window, out); });
}

/// A ramp with bars on it, and a square that crosses it.
Video passing_square(const FrameFormat& format, std::size_t frames) {
    const std::size_t unit = std::size_t{1} << (pixel_info(format.pixels).bits - 8);
    Video video{format, {}};
    for (std::size_t t = 0; t < frames; ++t) {
        video.frames.push_back(paint(format, [&](std::size_t c, std::size_t x, std::size_t y) {
            const bool in_square = x >= 3 * t && x < 3 * t + 12 && y >= 6 && y < 18;
            return static_cast<double>(unit * (in_square ? 200 : 60 + 10 * c + (x + y) / 3 + x / 11 % 2 * 25));
        }));
    }
    return video;
}

/// The same samples, laid out in another way.
Video repacked(const Video& video, PixelFormat pixels) {
    Video result{{pixels, video.format.width, video.format.height}, {}};
    for (const Bytes& frame : video.frames) {
        const std::array components{samples_of(video.format, frame, 0), samples_of(video.format, frame, 1),
                                    samples_of(video.format, frame, 2)};
        result.frames.push_back(
            paint(result.format, [&](auto c, auto x, auto y) { return components[c % 3].at(x, y); }));
    }
    return result;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(temporal)
BOOST_AUTO_TEST_SUITE(denoising)

RONDO_DEVICE_TEST(noise_goes_at_every_depth_and_layout) {
    for (const PixelFormat pixels : integer_formats()) {
        if (pixel_info(pixels).has_alpha() || pixel_info(pixels).model == ColourModel::bayer) continue;
        const Video clean = passing_square({pixels, 75, 41}, 5);
        const Video noisy = with_noise(clean, 10);
        BOOST_TEST(host_psnr(denoised(queue, noisy), clean) > host_psnr(noisy, clean) + 7, to_string(clean.format));
    }
}

RONDO_DEVICE_TEST(every_device_gives_the_same_bytes) {
    const auto checksum_of = [&](PixelFormat pixels, std::optional<double> sigma) {
        return checksum(denoised(queue, with_noise(passing_square({pixels, 141, 67}, 7), 12), Denoiser({sigma})));
    };
    BOOST_TEST(checksum_of(PixelFormat::yuv420p, {}) == 4094189864U);
    BOOST_TEST(checksum_of(PixelFormat::p010, {}) == 3065483608U);
    BOOST_TEST(checksum_of(PixelFormat::bgra, 7.5) == 814175103U);
    BOOST_TEST(checksum(denoised(queue, random_video({PixelFormat::grey16, 50, 50}, 4, 1))) == 601296921U);
}

// OpenCL may limit a buffer to a quarter of the memory, and the denoiser holds over 80 bytes a pixel.
RONDO_DEVICE_TEST(no_buffer_has_18_bytes_a_pixel) {
    const Video noisy = with_noise(passing_square({PixelFormat::yuv444p, 640, 360}, 1), 12);
    DeviceInfo info = device.info();
    info.max_allocation = noisy.format.width * noisy.format.height * 18;
    const Queue limited(limited_device(device, info));
    FrameRing ring(limited, WindowShape::last(1), {.spare = 0});
    const DeviceFrame out = allocate_frame(limited.device(), noisy.format);
    Denoiser().run(ring.push(frame_to_device(limited, noisy.format, noisy.frames[0])).at(0), out);
    BOOST_TEST((frame_to_host(limited, out) == denoised(queue, noisy).frames[0]));
}

RONDO_DEVICE_TEST(the_layout_of_the_samples_changes_nothing) {
    for (const auto& [planar, interleaved] : {std::pair(PixelFormat::yuv420p, PixelFormat::nv12),
                                              {PixelFormat::yuv420p10, PixelFormat::p010},
                                              {PixelFormat::yuv422p, PixelFormat::uyvy},
                                              {PixelFormat::rgb_planar, PixelFormat::bgr}}) {
        const Video noisy = with_noise(passing_square({planar, 45, 27}, 4), 10);
        BOOST_TEST(
            (repacked(denoised(queue, repacked(noisy, interleaved)), planar).frames == denoised(queue, noisy).frames));
    }
}

RONDO_DEVICE_TEST(alpha_is_copied) {
    const Video noisy = with_noise(passing_square({PixelFormat::rgba, 45, 27}, 3), 10);
    const Video result = denoised(queue, noisy, Denoiser({10}));
    const auto values = [](const Video& video, std::size_t c) {
        return samples_of(video.format, video.frames[1], c).values;
    };
    BOOST_TEST(values(result, 3) == values(noisy, 3));
    BOOST_TEST(values(result, 2) != values(noisy, 2));
}

RONDO_DEVICE_TEST(a_sigma_of_zero_and_flat_frames_change_nothing_at_any_size) {
    for (const PixelFormat pixels : integer_formats()) {
        if (pixel_info(pixels).model == ColourModel::bayer) continue;
        for (const auto& [width, height] : {std::pair(1U, 1U), {2U, 9U}, {13U, 3U}, {0U, 0U}}) {
            const Video video = random_video({pixels, width, height}, 3, 1);
            BOOST_TEST((denoised(queue, video, Denoiser({0})).frames == video.frames));
            const Video white{video.format, {flat_frame(video.format, 65535)}};
            BOOST_TEST((denoised(queue, white, Denoiser({max_noise_sigma})).frames == white.frames));
            BOOST_TEST(denoised(queue, video).frames.size() == 3);
        }
    }
}

RONDO_DEVICE_TEST(sigma_is_estimated_within_a_tenth) {
    for (const PixelFormat pixels : {PixelFormat::nv12, PixelFormat::yuv444p10, PixelFormat::grey16}) {
        for (const double sigma : {2, 5, 15}) {
            const Denoiser denoiser;
            BOOST_TEST(denoiser.sigmas().empty());
            denoised(queue, with_noise(passing_square({pixels, 192, 128}, 2), sigma), denoiser);
            BOOST_TEST(denoiser.sigmas().size() == pixel_info(pixels).component_count);
            for (const double found : denoiser.sigmas()) BOOST_TEST(found == sigma, boost::test_tools::tolerance(0.1));
        }
    }
}

RONDO_DEVICE_TEST(black_bars_do_not_hide_the_noise) {
    Video video = with_noise(passing_square({PixelFormat::grey, 128, 128}, 2), 8);
    for (Bytes& frame : video.frames) std::fill_n(frame.begin(), 128 * 44, 16);
    const Denoiser denoiser;
    denoised(queue, video, denoiser);
    BOOST_TEST(denoiser.sigmas()[0] == 8.0, boost::test_tools::tolerance(0.15));
}

RONDO_DEVICE_TEST(clean_pictures_and_still_texture_are_left_alone) {
    const Video clean = passing_square({PixelFormat::yuv420p, 96, 64}, 6);
    BOOST_TEST(host_psnr(denoised(queue, clean), clean) > 55);
    Video texture = random_video(clean.format, 1, 1);
    texture.frames.assign(5, Bytes(texture.frames[0]));
    BOOST_TEST((denoised(queue, texture).frames == texture.frames));
    const Video late = denoised(queue, texture, Denoiser(), WindowShape::last(1));
    BOOST_TEST((late.frames.back() == texture.frames[0]));
}

RONDO_DEVICE_TEST(moving_things_leave_no_trail) {
    constexpr std::size_t start = 12;
    constexpr std::size_t side = 8;
    const FrameFormat format{PixelFormat::grey, 96, 40};
    for (const auto& [contrast, sigma] : {std::pair(100.0, 5.0), {15.0, 5.0}, {-45.0, 15.0}}) {
        // A square rests long enough to settle into the running mean, then moves by its own width a frame.
        const auto left_at = [](std::size_t t) { return 3 + (t < start ? 0 : t - start) * side; };
        Video clean{format, {}};
        for (std::size_t t = 0; t < start + 10; ++t) {
            clean.frames.push_back(paint(format, [&, extra = contrast](auto, std::size_t x, std::size_t y) {
                return 100 + (x - left_at(t) < side && y - 14 < side ? extra : 0);
            }));
        }
        const Video result = denoised(queue, with_noise(clean, sigma), Denoiser({sigma}));
        // How much of the square shows in a frame where it is `offset` frames later, away from its edges.
        const auto shown = [&, extra = contrast](std::size_t offset) {
            double sum = 0;
            for (std::size_t t = start + 1; t < start + 9; ++t) {
                const Samples samples = samples_of(format, result.frames[t], 0);
                for (std::size_t i = 0; i < 36; ++i)
                    sum += samples.at(left_at(t + offset) + 1 + i % 6, 15 + i / 6) - 100;
            }
            return sum / (8 * 36) / extra;
        };
        BOOST_TEST(shown(0) > 0.9);
        BOOST_TEST(std::abs(shown(-1)) < 0.08);
        BOOST_TEST(std::abs(shown(1)) < 0.08);
    }
}

RONDO_DEVICE_TEST(nothing_of_a_scene_shows_after_a_cut) {
    const FrameFormat format{PixelFormat::grey, 64, 48};
    Video clean{format, std::vector(10, flat_frame(format, 100))};
    clean.frames.resize(13, flat_frame(format, 112));
    const Video result = denoised(queue, with_noise(clean, 5));
    for (const std::size_t t : {9, 10}) {
        BOOST_TEST(host_psnr({format, {result.frames[t]}}, {format, {clean.frames[t]}}) > 48);
    }
}

RONDO_DEVICE_TEST(a_still_picture_improves_with_time_in_any_window) {
    Video clean = random_video({PixelFormat::grey, 48, 48}, 1, 1);
    clean.frames.assign(24, Bytes(clean.frames[0]));
    const Video noisy = with_noise(clean, 8);
    for (const WindowShape shape : {denoise_window, WindowShape::last(1), WindowShape{0, 1}, WindowShape::centred(4)}) {
        const Video result = denoised(queue, noisy, Denoiser({8}), shape);
        BOOST_TEST(host_psnr({clean.format, {result.frames.back()}}, {clean.format, {clean.frames[0]}}) >
                   host_psnr(noisy, clean) + 8);
    }
}

RONDO_DEVICE_TEST(a_new_history_owes_nothing_to_the_old) {
    const Video first = with_noise(passing_square({PixelFormat::yuv420p, 45, 27}, 5), 10);
    const Video other = with_noise(passing_square({PixelFormat::p010, 27, 45}, 1), 10);
    const Denoiser reused;
    for (const Video* video : {&first, &first, &other, &first}) {
        BOOST_TEST((denoised(queue, *video, reused).frames == denoised(queue, *video).frames));
    }
}

RONDO_DEVICE_TEST(the_steady_state_allocates_nothing) {
    const FrameFormat format{PixelFormat::nv12, 64, 32};
    const DeviceFrame out = allocate_frame(device, format);
    Denoiser denoiser;
    Counters steady;
    for_each_window(queue, random_video(format, 9, 1), denoise_window, [&](const FrameWindow& window) {
        denoiser.run(window, out);
        if (window.number() == 0) steady = device.counters();
    });
    BOOST_TEST(device.counters().device_allocations == steady.device_allocations);
    BOOST_TEST(device.counters().host_allocations == steady.host_allocations);
    BOOST_TEST(device.counters().compilations == steady.compilations);
}

RONDO_DEVICE_TEST(a_preparation_on_blank_frames_leaves_nothing_to_compile) {
    const FrameFormat format{PixelFormat::nv12, 64, 32};
    std::optional<FrameWindow> blank;
    const DeviceFrame out = allocate_frame(device, format);
    Preparation ahead(device);
    ahead.add([&](const Queue& own) {
        blank = blank_window(own, format, WindowShape::centred(2));
        Denoiser().run(*blank, out);
    });
    ahead.wait();
    BOOST_TEST((blank->index().earliest == -2 && blank->index().latest == 2));
    BOOST_TEST(std::ranges::count(to_host(out.plane(0).bytes.slice(0, format.width)), 0) == 64);

    const Counters prepared = device.counters();
    denoised(queue, random_video(format, 4, 1), Denoiser());
    BOOST_TEST(device.counters().compilations == prepared.compilations);
}

RONDO_DEVICE_TEST(a_dropped_ring_is_not_kept_alive) {
    const FrameFormat format{PixelFormat::nv12, 64, 32};
    const DeviceFrame out = allocate_frame(device, format);
    Denoiser denoiser;
    std::weak_ptr<detail::Memory> memory;
    for_each_window(queue, random_video(format, 3, 1), denoise_window, [&](const FrameWindow& window) {
        denoiser.run(window, out);
        memory = detail::device_span(window.frames()).memory;
        queue.finish();
    });
    BOOST_TEST(memory.expired());
}

RONDO_DEVICE_TEST(what_cannot_be_denoised_is_refused) {
    for (const double sigma : {-1.0, 64.5, std::numeric_limits<double>::quiet_NaN()}) {
        BOOST_TEST(refused([&] { return Denoiser({sigma}); }, {"from 0 to 64"}));
    }
    BOOST_TEST(
        refused([&] { denoised(queue, random_video({PixelFormat::rgb_planar_float, 4, 4}, 1, 1)); }, {"not integers"}));
    for_each_window(queue, random_video({PixelFormat::grey, 4, 4}, 1, 1), denoise_window, [&](const auto& window) {
        BOOST_TEST(refused([&] { Denoiser().run(window, DeviceFrame()); }, {"4x4 grey", "0x0"}));
    });
}

// The peers' settings are the best that scripts/compare-denoisers finds for this clip's luma.
RONDO_DEVICE_TEST_IF(it_beats_ffmpegs_denoisers_on_a_real_clip, has_clips_and_ffmpeg) {
    const Video clean = read_clip("bear-vp9-odd-dimensions.webm", "null", 30, {PixelFormat::yuv420p, 161, 121});
    BOOST_TEST(host_psnr(denoised(queue, clean), clean) > 48);
    const auto check = [&](double sigma, std::initializer_list<const char*> peers) {
        const Video noisy = with_noise(clean, sigma);
        const double ours = host_psnr(denoised(queue, noisy), clean);
        for (const char* peer : peers) BOOST_TEST(ours > host_psnr(through_ffmpeg(noisy, peer), clean) + 2.5, peer);
    };
    check(5, {"bm3d=sigma=19.23:bstep=2", "nlmeans=s=2.367:p=3:r=9"});
    check(15, {"bm3d=sigma=57.69:bstep=2", "nlmeans=s=6.228:p=3:r=9"});
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()

}  // namespace rondo::test::over_time

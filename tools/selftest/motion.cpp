// The reference is the scene itself: the host paints it, and knows its motion and its noise.

#include "rondo/video/deinterlacer.hpp"
#include "rondo/video/denoiser.hpp"
#include "rondo/video/frame_ring.hpp"
#include "rondo/video/optical_flow.hpp"
#include "rondo/video/temporal.hpp"
#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

constexpr int scene_width = 192;
constexpr int scene_height = 128;
constexpr video::FrameFormat scene_format{video::PixelFormat::grey, scene_width, scene_height};

/// Waves in several directions, moved by (right, down).
Bytes painted_scene(int right, int down) {
    Bytes samples;
    for (int y = -down; y < scene_height - down; ++y) {
        for (int x = -right; x < scene_width - right; ++x) {
            const double waves = std::sin(0.11 * x + 0.05 * y) + std::sin(0.07 * x - 0.17 * y) +
                                 std::sin(0.31 * x + 0.13 * y) + std::sin(0.09 * x + 0.37 * y);
            samples.push_back(static_cast<std::uint8_t>(128 + 25 * waves));
        }
    }
    return samples;
}

/// The result of `work(window, out)` for each of `frames` in turn.
template <class Work>
std::vector<Bytes> over_windows(const Queue& queue, const video::FrameFormat& format, video::WindowShape shape,
                                const std::vector<Bytes>& frames, Work work) {
    video::FrameRing ring(queue, shape);
    const PackedFrame out(queue, scene_format);
    std::vector<Bytes> results;
    const auto take = [&](const std::vector<video::FrameWindow>& windows) {
        for (const video::FrameWindow& window : windows) {
            work(window, out.frame);
            results.push_back(to_host(queue, out.bytes));
        }
    };
    for (const Bytes& samples : frames) take(ring.push(PackedFrame(queue, format, samples).frame));
    take(ring.flush());
    return results;
}

void check_median(const Queue& queue) {
    const std::vector frames{painted_scene(0, 0), painted_scene(9, 4), painted_scene(2, 15)};
    Bytes expected;
    for (std::size_t i = 0; i < frames[0].size(); ++i) {
        const auto [low, high] = std::minmax(frames[0][i], frames[1][i]);
        expected.push_back(std::clamp(frames[2][i], low, high));
    }
    const auto results = over_windows(queue, scene_format, video::WindowShape::centred(1), frames, video::median);
    expect_equal("the pixels", results.at(1), expected);
}

void check_deinterlacer(const Queue& queue) {
    video::FrameFormat format = scene_format;
    format.fields = video::Fields::top_first;
    const Bytes still = painted_scene(0, 0);
    const auto results = over_windows(queue, format, video::deinterlace_window, {still, still, still},
                                      [](const video::FrameWindow& window, const video::DeviceFrame& out) {
                                          video::Deinterlacer().run(window, video::Field::first, out);
                                      });
    expect_equal("a still picture", results.at(1), still);
}

void check_flow(const Queue& queue) {
    constexpr int margin = 24;  // Near the edges, pixels leave the frame.
    const video::OpticalFlow flow;
    const Buffer<Vec<float, 2>> vectors(queue.device(), flow.grid(scene_format).size());
    flow.run(queue, PackedFrame(queue, scene_format, painted_scene(0, 0)).frame,
             PackedFrame(queue, scene_format, painted_scene(5, -3)).frame, vectors);
    const std::vector<Vec<float, 2>> all = to_host(queue, vectors);
    std::vector<float> inner;
    std::vector<double> expected;
    for (int y = margin; y < scene_height - margin; ++y) {
        for (int x = margin; x < scene_width - margin; ++x) {
            inner.insert(inner.end(), {all[y * scene_width + x][0], all[y * scene_width + x][1]});
            expected.insert(expected.end(), {5, -3});
        }
    }
    expect_near("the vectors' x and y", inner, expected, 0.5);
}

void check_denoiser(const Queue& queue) {
    constexpr int most_noise = 12;
    const double sigma = std::sqrt(most_noise * (most_noise + 1) / 3.0);
    std::vector<Bytes> frames;
    std::mt19937 random(13);
    for (int number = 0; number < 6; ++number) {
        for (std::uint8_t& sample : frames.emplace_back(painted_scene(2 * number, number))) {
            sample = static_cast<std::uint8_t>(sample + random() % (2 * most_noise + 1) - most_noise);
        }
    }
    video::Denoiser denoiser;
    const auto results = over_windows(
        queue, scene_format, video::denoise_window, frames,
        [&](const video::FrameWindow& window, const video::DeviceFrame& out) { denoiser.run(window, out); });

    const Bytes clean = painted_scene(6, 3);
    const Bytes& result = results.at(3);
    expect_near("the pixels", result, {clean.begin(), clean.end()}, 2 * most_noise);
    double squares = 0;
    for (std::size_t i = 0; i < clean.size(); ++i) squares += std::pow(result[i] - clean[i], 2);
    const double left = std::sqrt(squares / static_cast<double>(clean.size()));
    if (left > sigma / 2)
        throw WrongResult(fmt::format("of noise with a sigma of {:.2f}, {:.2f} is left", sigma, left));
}

}  // namespace

Part motion_part() {
    return {"motion",
            {{"median over time", check_median},
             {"deinterlacer", check_deinterlacer},
             {"optical flow", check_flow},
             {"denoiser", check_denoiser}}};
}

}  // namespace rondo::selftest

// Operations over time and measures, beside a device copy that moves as many bytes: the floor for each.

#include <fmt/format.h>

#include <algorithm>
#include <random>
#include <vector>

#include "rondo/video.hpp"
#include "support/copy_floor.hpp"

namespace rondo::bench {
namespace {

using namespace rondo::video;

/// What a run goes through, so that no frame stays in the device's cache.
std::size_t frames_per_run(const Device& device, const FrameFormat& format) {
    const std::size_t bytes = device.info().type == DeviceType::cpu ? 48 << 20 : 256 << 20;
    return std::max<std::size_t>(bytes / FrameLayout::packed(format).size_bytes(), 4);
}

/// A ramp with noise on it.
DeviceFrame noisy_frame(const Queue& queue, const FrameFormat& format, std::mt19937& random) {
    const FrameLayout layout = FrameLayout::aligned(format);
    std::vector<std::uint8_t> bytes(layout.size_bytes());
    for (std::size_t i = 0; i < bytes.size(); ++i)
        bytes[i] = static_cast<std::uint8_t>(40 + i / 64 % 128 + random() % 16);
    const Buffer<std::uint8_t> memory(queue.device(), bytes.size());
    queue.write(bytes, memory);
    return {layout, memory};
}

struct Job {
    FrameWindow window;
    DeviceFrame out;
};

/// Full windows, each of a ring of its own.
std::vector<Job> make_jobs(const Queue& queue, const FrameFormat& format, WindowShape shape) {
    std::mt19937 random(1);
    const std::array frames{noisy_frame(queue, format, random), noisy_frame(queue, format, random)};
    std::vector<Job> jobs;
    while (jobs.size() < frames_per_run(queue.device(), format)) {
        FrameRing ring(queue, shape, {.spare = 0});
        std::vector<FrameWindow> windows;
        for (std::size_t i = 0; i < shape.size(); ++i) windows = ring.push(frames[i % 2]);
        jobs.push_back({windows.at(0), allocate_frame(queue.device(), format)});
    }
    return jobs;
}

/// `traffic` is how many frames the operation must read and write.
void add_copy_floor(const std::string& name, const FrameFormat& format, double traffic) {
    for (const Backend backend : {Backend::cuda, Backend::opencl}) {
        add(name, "copy-" + to_string(backend), [=] {
            const Device device = device_for(backend);
            const auto frame_bytes = static_cast<double>(FrameLayout::packed(format).size_bytes());
            const std::size_t count = frames_per_run(device, format);
            return copy_floor(device, static_cast<std::size_t>(frame_bytes * traffic), count, count, "frames");
        });
    }
}

std::string case_name(const char* operation, const FrameFormat& format) {
    return fmt::format("temporal/{}-{}-{}p", operation, pixel_info(format.pixels).name, format.height);
}

void add_window_case(const char* operation, const FrameFormat& format, WindowShape shape, double traffic,
                     void (*apply)(const FrameWindow&, const DeviceFrame&)) {
    add_rondo(case_name(operation, format), [=](const Device& device) {
        const Queue queue(device);
        const auto run = [=, jobs = make_jobs(queue, format, shape)] {
            for (const Job& job : jobs) apply(job.window, job.out);
            queue.finish();
        };
        return Work{.run = run, .amount = frames_per_run(device, format), .unit = "frames"};
    });
    add_copy_floor(case_name(operation, format), format, traffic);
}

/// Each frame is also pushed, from the device.
void add_denoise_case(const FrameFormat& format) {
    add_rondo(case_name("denoise", format), [=](const Device& device) {
        const Queue queue(device);
        const auto run = [queue, jobs = make_jobs(queue, format, WindowShape::last(2)),
                          ring = FrameRing(queue, denoise_window), denoiser = Denoiser()]() mutable {
            std::ptrdiff_t offset = 0;
            for (const Job& job : jobs) {
                for (const FrameWindow& window : ring.push(job.window[offset])) denoiser.run(window, job.out);
                offset = -1 - offset;
            }
            queue.finish();
        };
        return Work{.run = run, .amount = frames_per_run(device, format), .unit = "frames"};
    });
    add_copy_floor(case_name("denoise", format), format, 4);
}

/// The output frame serves as room for a result.
template <class T>
Buffer<T> room_in(const DeviceFrame& frame, std::size_t count) {
    return frame.plane(0).bytes.slice(0, count * sizeof(T)).template as<T>();
}

void add_cases_of(const FrameFormat& format) {
    const WindowShape pair = WindowShape::last(2);
    add_window_case("mean-5", format, WindowShape::centred(2), 6, mean);
    add_window_case("median-5", format, WindowShape::centred(2), 6, median);
    add_window_case("median-9", format, WindowShape::centred(4), 10, median);
    add_window_case("difference", format, pair, 3, difference);
    add_window_case("psnr", format, pair, 2,
                    [](const FrameWindow& window, const DeviceFrame&) { psnr(window.queue(), window[0], window[-1]); });
    add_window_case("ssim", format, pair, 2,
                    [](const FrameWindow& window, const DeviceFrame&) { ssim(window.queue(), window[0], window[-1]); });
    add_window_case("histogram", format, WindowShape::last(1), 2.0 / 3,
                    [](const FrameWindow& window, const DeviceFrame& out) {
                        histogram_into(window.queue(), window[0], room_in<std::uint32_t>(out, 256));
                    });
    add_window_case("scene-score", format, scene_window, 2, [](const FrameWindow& window, const DeviceFrame& out) {
        scene_score_into(window, room_in<float>(out, 1));
    });
    add_denoise_case(format);
}

const Registration temporal_cases([] {
    add_cases_of({PixelFormat::yuv420p, 1920, 1080});
    add_cases_of({PixelFormat::yuv420p, 3840, 2160});
    add_cases_of({PixelFormat::p010, 3840, 2160});
});

}  // namespace
}  // namespace rondo::bench

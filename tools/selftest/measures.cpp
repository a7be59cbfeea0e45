#include "rondo/video/measures.hpp"

#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

constexpr video::FrameFormat measured_format{video::PixelFormat::grey, 333, 187};
constexpr std::size_t measured_pixels = measured_format.width * measured_format.height;

/// Two pictures that are alike, but not equal.
struct MeasuredPair {
    MeasuredPair() {
        for (std::size_t i = 0; i < a.size(); ++i) b[i] = a[i] ^ (b[i] % 64);
    }

    double on_device(const Queue& queue, decltype(video::ssim)& measure) const {
        const PackedFrame first(queue, measured_format, a);
        const PackedFrame second(queue, measured_format, b);
        return measure(queue, first.frame, second.frame).overall;
    }

    Bytes a = random_values<std::uint8_t>(measured_pixels, 14);
    Bytes b = random_values<std::uint8_t>(a.size(), 15);
};

void check_psnr(const Queue& queue) {
    const MeasuredPair pair;
    double squares = 0;
    for (std::size_t i = 0; i < pair.a.size(); ++i) squares += std::pow(pair.a[i] - pair.b[i], 2);
    const double expected = 10 * std::log10(255 * 255 * static_cast<double>(pair.a.size()) / squares);
    expect_near("the decibels", std::vector{pair.on_device(queue, video::psnr)}, {expected}, 1e-9);
}

/// Of the 8x8 window whose first pixel is `corner`, with FFmpeg's constants.
double similarity_at(const MeasuredPair& pair, std::size_t corner) {
    double mean_a = 0;
    double mean_b = 0;
    double squares = 0;
    double products = 0;
    for (std::size_t i = 0; i < 64; ++i) {
        const std::size_t at = corner + i / 8 * measured_format.width + i % 8;
        const double a = pair.a[at];
        const double b = pair.b[at];
        mean_a += a / 64;
        mean_b += b / 64;
        squares += (a * a + b * b) / 64;
        products += a * b / 64;
    }
    constexpr double c1 = 416.0 / 4096;
    constexpr double c2 = 235963.0 / 4096;
    const double means = mean_a * mean_a + mean_b * mean_b;
    return (2 * mean_a * mean_b + c1) / (means + c1) * (2 * (products - mean_a * mean_b) + c2) / (squares - means + c2);
}

void check_ssim(const Queue& queue) {
    const MeasuredPair pair;
    double sum = 0;
    double windows = 0;
    for (std::size_t y = 0; y + 8 <= measured_format.height; y += 4) {
        for (std::size_t x = 0; x + 8 <= measured_format.width; x += 4) {
            sum += similarity_at(pair, y * measured_format.width + x);
            ++windows;
        }
    }
    expect_near("the similarity", std::vector{pair.on_device(queue, video::ssim)}, {sum / windows}, 1e-7);
}

void check_frame_histogram(const Queue& queue) {
    const Bytes samples = MeasuredPair().a;
    std::vector<std::uint64_t> expected(256);
    for (const std::uint8_t sample : samples) ++expected[sample];
    expect_equal("the counts", video::histogram(queue, PackedFrame(queue, measured_format, samples).frame), expected);
}

}  // namespace

Part measure_part() {
    return {"measures", {{"PSNR", check_psnr}, {"SSIM", check_ssim}, {"histogram", check_frame_histogram}}};
}

}  // namespace rondo::selftest

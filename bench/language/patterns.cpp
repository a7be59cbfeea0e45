#include "language/patterns.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <random>
#include <stdexcept>

namespace rondo::bench::language {
namespace {

using Input = std::span<const float>;
using Output = std::span<const std::uint32_t>;

constexpr std::size_t pixels = std::size_t{width} * height;

Input random_input() {
    static const std::vector<float> values = [] {
        std::vector<float> made(pixels);
        std::mt19937 random(1);
        for (float& value : made) value = static_cast<float>(random() >> 8) * 0x1p-24f;
        return made;
    }();
    return values;
}

float pixel(Input input, int x, int y) {
    return input[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
}

/// Compares every 61st output, and the last, with `expected(index)`.
template <class Expected>
bool samples_match(Output output, Expected expected) {
    for (int index = static_cast<int>(pixels) - 1; index >= 0; index -= 61) {
        const bool close = std::abs(std::bit_cast<float>(output[index]) - expected(index)) < 1e-3f;
        if (!close) return false;
    }
    return true;
}

bool is_copy(Input input, Output output) {
    return samples_match(output, [&](int index) { return input[index]; });
}

bool is_stencil(Input input, Output output) {
    return samples_match(output, [&](int index) {
        float sum = 0;
        for (int tap = 0; tap < 9; ++tap) sum += pixel(input, index % width + tap % 3 - 1, index / width + tap / 3 - 1);
        return sum / 9;
    });
}

bool is_transpose(Input input, Output output) {
    return samples_match(output, [&](int index) { return pixel(input, index / height, index % height); });
}

bool is_histogram(Input input, Output output) {
    static const auto expected = [&] {
        std::array<std::uint32_t, 256> bins{};
        for (const std::byte value : std::as_bytes(input)) ++bins[std::to_integer<std::size_t>(value)];
        return bins;
    }();
    return std::equal(expected.begin(), expected.end(), output.begin(), output.end());
}

bool is_bilinear(Input input, Output output) {
    return samples_match(output, [&](int index) {
        const auto [x, x_quarters] = std::div(index % width * 3, 4);
        const auto [y, y_quarters] = std::div(index / width * 3, 4);
        const float across = static_cast<float>(x_quarters) / 4;
        const float upper = std::lerp(pixel(input, x, y), pixel(input, x + 1, y), across);
        const float lower = std::lerp(pixel(input, x, y + 1), pixel(input, x + 1, y + 1), across);
        return std::lerp(upper, lower, static_cast<float>(y_quarters) / 4);
    });
}

}  // namespace

std::vector<Pattern> patterns() {
    return {
        {"copy", {pixels / 4}, {256}, false, pixels, is_copy},
        {"stencil", {width, height}, {32, 8}, false, pixels, is_stencil},
        {"transpose", {width, height / 4}, {32, 8}, false, pixels, is_transpose},
        {"histogram", {1024 * 256}, {256}, false, 256, is_histogram},
        {"bilinear", {width, height}, {32, 8}, true, pixels, is_bilinear},
    };
}

Operands::Operands(const Device& device, const Pattern& pattern) : queue(device) {
    require_room(device, pixels * sizeof(float), 2);
    if (pattern.reads_image) {
        if (device.info().max_image2d_extent[0] < width) throw Skipped(device.info().name + " has no such image");
        image = std::make_shared<Image>(device, ImageFormat{ChannelType::float32, 1}, Extent{width, height});
        queue.write(random_input(), *image);
    } else {
        buffer = Buffer<float>(device, pixels);
        queue.write(random_input(), buffer);
    }
    output = Buffer<std::uint32_t>(device, pattern.output_words);
    queue.fill(output, 0);
    queue.finish();
}

Work checked_work(const Pattern& pattern, const Operands& operands, const std::function<void()>& launch,
                  const std::function<void()>& finish) {
    launch();
    finish();
    std::vector<std::uint32_t> output(pattern.output_words);
    operands.queue.read(operands.output, output);
    if (!pattern.is_right(random_input(), output)) throw std::runtime_error("the result is wrong");

    // On a GPU, one launch is too short to hide the time that starting and finishing take.
    const std::size_t launches = operands.queue.device().info().type == DeviceType::gpu ? 16 : 1;
    const auto run = [operands, launches, launch, finish] {
        for (std::size_t i = 0; i < launches; ++i) launch();
        finish();
    };
    return {.run = run, .amount = launches};
}

std::string new_salt() {
    return std::to_string(std::random_device()()) + "u";
}

}  // namespace rondo::bench::language

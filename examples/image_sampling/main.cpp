// Samples float and float4 images in one, two and three dimensions with the linear filter.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "example.hpp"

namespace {

/// Numbers the texels from 0 in every channel, so the centre reads half the last number.
void sample_centre(const rondo::Queue& queue, const rondo::Program& program, const rondo::Extent& extent,
                   unsigned channels) {
    const rondo::ImageFormat format{rondo::ChannelType::float32, channels};
    example::require(rondo::Image::supported(queue.device(), format), fmt::format("{}-channel float images", channels));
    const rondo::Image image(queue.device(), format, extent);
    std::vector<float> texels;
    for (int number = 0; number < 1 << extent.dimensions(); ++number) {
        texels.insert(texels.end(), channels, static_cast<float>(number));
    }
    queue.write(texels, image);

    const rondo::Sampler sampler{.filter = rondo::Filter::linear, .coordinates = rondo::Coordinates::normalised};
    const rondo::Buffer<float> out(queue.device(), 4);
    queue.launch(program.kernel(fmt::format("centre_{}d", extent.dimensions())), {1}, image, sampler, out);
    std::array<float, 4> centre{};
    queue.read(out, centre);

    const float expected = texels.back() / 2;
    const auto is_expected = [&](float channel) { return std::abs(channel - expected) <= 1e-5f; };
    example::check(
        std::all_of(centre.begin(), centre.begin() + channels, is_expected),
        fmt::format("the centre of a {}-channel {}D image reads {}", channels, extent.dimensions(), expected));
}

void image_sampling(const rondo::Device& device) {
    example::require(device.info().has_images, "images");
    const rondo::Queue queue(device);
    const rondo::Program program(device, example::source("image_sampling/centre.cl"));
    for (const unsigned channels : {4U, 1U}) {
        sample_centre(queue, program, {2}, channels);
        sample_centre(queue, program, {2, 2}, channels);
        sample_centre(queue, program, {2, 2, 2}, channels);
    }
}

}  // namespace

int main() {
    return example::run(image_sampling);
}

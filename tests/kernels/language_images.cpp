// The image functions, against values worked out from the standard.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "support/device_test.hpp"

using namespace rondo;
using namespace rondo::test;

namespace {

std::string samples_images(const DeviceInfo& info) {
    return unless(info.has_images, "no images");
}

struct StoredColour {
    ChannelType type;
    std::string suffix;
    std::array<float, 4> colour;  ///< What is left of the kernel's.
};

std::string reads_narrow_images(const DeviceInfo& info) {
    if (!info.has_images) return "no images";
    return unless(info.type != DeviceType::cpu, "PoCL 3.1 gets the alpha of an image with one channel wrong");
}

void check_every_format(const DeviceFixture& fixture, unsigned channels) {
    const std::vector<StoredColour> cases = {
        {ChannelType::unorm8, "f", {64 / 255.F, 0, 1, 32 / 255.F}},
        {ChannelType::snorm8, "f", {32 / 127.F, -95 / 127.F, 1, 16 / 127.F}},
        {ChannelType::unorm16, "f", {16384 / 65535.F, 0, 1, 8192 / 65535.F}},
        {ChannelType::snorm16, "f", {8192 / 32767.F, -24575 / 32767.F, 1, 4096 / 32767.F}},
        {ChannelType::float16, "f", {0.25F, -0.75F, 2, 0.125F}},
        {ChannelType::float32, "f", {0.25F, -0.75F, 2, 0.125F}},
        {ChannelType::int8, "i", {-5, 127, -128, 7}},
        {ChannelType::int16, "i", {-5, 200, -32768, 7}},
        {ChannelType::int32, "i", {-5, 200, -40000, 7}},
        {ChannelType::uint8, "ui", {5, 255, 255, 7}},
        {ChannelType::uint16, "ui", {5, 300, 65535, 7}},
        {ChannelType::uint32, "ui", {5, 300, 70000, 7}},
    };
    const Program images = fixture.program("kernels/language_images.cl");
    const Buffer<float> out(fixture.device, 8);
    for (const auto& [type, suffix, colour] : cases) {
        // A driver need not have every format.
        if (fixture.device.info().backend == Backend::opencl && !Image::supported(fixture.device, {type, channels}))
            continue;
        const Image image(fixture.device, {type, channels}, {3, 2});
        fixture.queue.launch(images.kernel("write_" + suffix), {1}, image);
        fixture.queue.launch(images.kernel("read_" + suffix), {1}, image, out);
        const std::vector<float> read = fixture.to_host(out);
        for (unsigned lane = 0; lane < 4; ++lane) {
            const float missing = lane == 3 && channels < 4 ? 1 : 0;
            const float expected = lane < channels ? colour.at(lane) : missing;
            BOOST_TEST((std::abs(read[lane] - expected) < 1e-6F && read[4 + lane] == missing),
                       fmt::format("type {} with {} channels reads {}", static_cast<int>(type), channels,
                                   fmt::join(read, " ")));
        }
    }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(kernels)

RONDO_DEVICE_TEST_IF(language_images_convert_to_every_format, samples_images) {
    check_every_format(*this, 4);
}

RONDO_DEVICE_TEST_IF(language_images_fill_in_missing_channels, reads_narrow_images) {
    check_every_format(*this, 1);
    check_every_format(*this, 2);
}

RONDO_DEVICE_TEST_IF(language_samplers_address_and_filter, samples_images) {
    const Kernel sample = program("kernels/language_images.cl").kernel("sample_row");
    const Image row(device, {ChannelType::float32, 4}, {4, 1});
    queue.write(std::vector<Vec<float, 4>>{{8}, {16}, {24}, {32}}, row);
    const auto check = [&](Sampler sampler, const std::vector<float>& expected) {
        std::vector<float> xs = {-1.25F, 0.25F, 1.75F, 4.25F};
        for (float& x : xs) x /= sampler.coordinates == Coordinates::normalised ? 4.F : 1.F;
        const Buffer<float> out(device, xs.size());
        queue.launch(sample, {xs.size()}, row, sampler, to_device(xs), out);
        BOOST_TEST(to_host(out) == expected, boost::test_tools::per_element());
    };
    for (const Coordinates coordinates : {Coordinates::texels, Coordinates::normalised}) {
        check({Filter::nearest, Addressing::clamp_to_edge, coordinates}, {8, 8, 16, 32});
        check({Filter::linear, Addressing::clamp_to_edge, coordinates}, {8, 8, 18, 32});
        check({Filter::nearest, Addressing::clamp, coordinates}, {0, 8, 16, 0});
        check({Filter::linear, Addressing::clamp, coordinates}, {0, 6, 18, 8});
    }
    check({Filter::nearest, Addressing::repeat, Coordinates::normalised}, {24, 8, 16, 8});
    check({Filter::linear, Addressing::repeat, Coordinates::normalised}, {26, 14, 18, 14});
    check({Filter::nearest, Addressing::mirrored_repeat, Coordinates::normalised}, {16, 8, 16, 32});
    check({Filter::linear, Addressing::mirrored_repeat, Coordinates::normalised}, {14, 8, 18, 32});
}

RONDO_DEVICE_TEST_IF(language_image_arrays_round_and_clamp_the_layer, samples_images) {
    const Program images = program("kernels/language_images.cl");
    const Image layers = Image::array(device, {ChannelType::float32, 4}, {3, 2}, 4);
    const Buffer<float> out(device, 4);
    queue.launch(images.kernel("number_layers"), {3, 2, 4}, layers);
    queue.launch(images.kernel("pick_layers"), {1}, layers, out);
    BOOST_TEST(to_host(out) == (std::vector<float>{201, 10, 312, 423}), boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

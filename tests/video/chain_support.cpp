#include "video/chain_support.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <cmath>
#include <cstring>

#include "support/frames.hpp"

namespace rondo::test {

namespace {

video::FrameLayout padded_layout(const video::FrameFormat& format, std::size_t padding) {
    if (padding == 0) return video::FrameLayout::aligned(format);
    const std::size_t gap = padding * video::pixel_info(format.pixels).sample_bytes;
    video::FrameLayout layout{format};
    std::size_t end = 0;
    for (std::size_t i = 0; i < format.plane_count(); ++i) {
        const std::size_t pitch = format.row_bytes(i) + gap;
        layout.planes[i] = {end + gap, static_cast<std::ptrdiff_t>(pitch)};
        end += gap + pitch * format.plane_height(i);
    }
    return layout;
}

/// Calls `visit(x, y, index)` for each sample of a component of a packed frame.
template <class Visit>
void visit_component(const video::FrameFormat& format, std::size_t component, const Visit& visit) {
    const video::PixelInfo& info = video::pixel_info(format.pixels);
    const auto [plane, offset, step] = info.components[component];
    const std::size_t start = video::FrameLayout::packed(format).planes[plane].offset;
    for (std::size_t y = 0; y < format.component_height(component); ++y) {
        for (std::size_t x = 0; x < format.component_width(component); ++x) {
            visit(x, y, (start + y * format.row_bytes(plane)) / info.sample_bytes + x * step + offset);
        }
    }
}

}  // namespace

GuardedFrame padded_frame(const Queue& queue, const video::FrameFormat& format, std::size_t padding,
                          const FrameBytes& packed) {
    return {queue, padded_layout(format, padding), 8 * padding, packed};
}

FrameBytes run_chain(const Queue& queue, const video::Chain& chain, const video::FrameFormat& format,
                     const FrameBytes& bytes, std::size_t padding) {
    const GuardedFrame input = padded_frame(queue, format, padding, bytes);
    const GuardedFrame output = padded_frame(queue, chain.output_format(format), padding);
    chain.run(queue, input.frame(), output.frame());
    return output.read();
}

boost::test_tools::assertion_result matches_reference(const reference::Recipe& recipe, const video::FrameFormat& format,
                                                      const FrameBytes& bytes, const FrameBytes& result) {
    const video::FrameFormat made = recipe.chain().output_format(format);
    const std::vector<double> expected = reference::run(recipe, format, bytes);
    const std::vector<double> found = reference::samples_of(made, result);
    const video::PixelInfo& info = video::pixel_info(made.pixels);
    boost::test_tools::assertion_result matches(found.size() == expected.size());
    for (std::size_t i = 0; i < found.size() && matches; ++i) {
        // Rounding takes half a code value.
        double tolerance = info.bits == 16 ? 1 : 0.52;
        if (info.sample == video::SampleType::float32) tolerance = 2e-5 * (1 + std::abs(expected[i]));
        if (info.sample == video::SampleType::float16) tolerance = 2e-5 + std::abs(expected[i]) / 2000;
        if (std::abs(found[i] - expected[i]) <= tolerance) continue;
        matches = false;
        matches.message() << "from " << to_string(format) << " to " << to_string(made) << ", sample " << i << " is "
                          << found[i] << ", not " << expected[i];
    }
    return matches;
}

void paint(const video::FrameFormat& format, FrameBytes& bytes, std::size_t component,
           const std::function<double(std::size_t x, std::size_t y)>& value) {
    const video::PixelInfo& info = video::pixel_info(format.pixels);
    bytes.resize(video::FrameLayout::packed(format).size_bytes());
    visit_component(format, component, [&](std::size_t x, std::size_t y, std::size_t index) {
        const auto code = static_cast<std::uint16_t>(std::lround(value(x, y) * ((1 << info.bits) - 1)) << info.shift);
        std::memcpy(&bytes[index * info.sample_bytes], &code, info.sample_bytes);
    });
}

std::vector<double> component_of(const video::FrameFormat& format, const FrameBytes& bytes, std::size_t component) {
    const std::vector<double> samples = reference::samples_of(format, bytes);
    std::vector<double> own;
    visit_component(format, component, [&](auto, auto, std::size_t index) { own.push_back(samples[index]); });
    return own;
}

std::uint32_t checksum_of(const FrameBytes& bytes) {
    boost::crc_32_type checksum;
    checksum.process_bytes(bytes.data(), bytes.size());
    return checksum.checksum();
}

reference::Map vignette(float gain) {
    const Op op(
        "float2 d = position * (1.0f / 64) - frame_size * (1.0f / 256);"
        "return x * (gain - 0.01f * fmin(fabs(d.x + 2 * d.y), 9.0f)) + 0.25f * x.zxyw * x.yzxw;");
    const auto on_host = [gain](reference::Pixel x, video::Point position, video::Point size) {
        const double distance = std::abs(position.x / 64 - size.x / 256 + 2 * (position.y / 64 - size.y / 256));
        const double factor = gain - 0.01 * std::min(distance, 9.0);
        return reference::Pixel{x[0] * factor + x[2] * x[1] / 4, x[1] * factor + x[0] * x[2] / 4,
                                x[2] * factor + x[1] * x[0] / 4, x[3] * factor + x[3] * x[3] / 4};
    };
    return {op.with("gain", gain), on_host};
}

}  // namespace rondo::test

// Integer results may be one code value from the exact ones.

#include <array>

#include "rondo/video/chain.hpp"
#include "selftest/support.hpp"

namespace rondo::selftest {
namespace {

using video::Chain;
using video::PixelFormat;

constexpr int source_width = 202;
constexpr int source_height = 118;

Bytes random_picture(PixelFormat pixels) {
    const auto layout = video::FrameLayout::packed({pixels, source_width, source_height});
    return random_values<std::uint8_t>(layout.size_bytes(), 12);
}

Bytes through_chain(const Queue& queue, std::string_view text, PixelFormat pixels, const Bytes& samples) {
    const Chain chain = Chain::parse(text);
    const PackedFrame in(queue, {pixels, source_width, source_height}, samples);
    const PackedFrame out(queue, chain.output_format(in.frame.format()));
    chain.run(queue, in.frame, out.frame);
    return to_host(queue, out.bytes);
}

/// The mean of a plane's samples within `reach` of (x, y), weighed by `shape` of each distance. The edges are repeated.
template <class Sample>
double filtered(const Sample& sample, int width, int height, double x, double y, int reach, double (*shape)(double)) {
    double sum = 0;
    double weights = 0;
    for (int row = static_cast<int>(y) - reach; row <= static_cast<int>(y) + reach; ++row) {
        for (int column = static_cast<int>(x) - reach; column <= static_cast<int>(x) + reach; ++column) {
            const double weight = shape(column - x) * shape(row - y);
            sum += weight * sample(std::clamp(column, 0, width - 1), std::clamp(row, 0, height - 1));
            weights += weight;
        }
    }
    return sum / weights;
}

double triangle(double distance) {
    return std::max(0.0, 1 - std::abs(distance));
}

/// BT.709 of limited range, with chroma on the left.
void check_conversion(const Queue& queue) {
    const Bytes in = random_picture(PixelFormat::nv12);
    std::vector<double> expected;
    for (int y = 0; y < source_height; ++y) {
        for (int x = 0; x < source_width; ++x) {
            const auto chroma = [&](int component) {
                const auto sample = [&](int column, int row) {
                    return in[(source_height + row) * source_width + 2 * column + component];
                };
                const double value =
                    filtered(sample, source_width / 2, source_height / 2, x / 2.0, y / 2.0 - 0.25, 1, triangle);
                return (value - 128) / 224;
            };
            const double luma = (in[y * source_width + x] - 16) / 219.0;
            const double red = luma + 2 * (1 - 0.2126) * chroma(1);
            const double blue = luma + 2 * (1 - 0.0722) * chroma(0);
            const double green = (luma - 0.2126 * red - 0.0722 * blue) / 0.7152;
            for (const double value : {red, green, blue}) expected.push_back(255 * std::clamp(value, 0.0, 1.0));
        }
    }
    expect_near("R, G and B", through_chain(queue, "convert=rgb", PixelFormat::nv12, in), expected, 1);
}

void check_moves(const Queue& queue) {
    const Bytes in = random_picture(PixelFormat::grey);
    Bytes expected;
    for (int y = 0; y < 151; ++y) {
        for (int x = 0; x < 77; ++x) expected.push_back(in[(5 + 76 - x) * source_width + 3 + y]);
    }
    expect_equal("the pixels", through_chain(queue, "crop=151x77:x=3:y=5,turn=1", PixelFormat::grey, in), expected);
}

/// For a chain that divides the size by `step`, with a filter of that `reach` and `shape` in the source's pixels.
void check_filter(const Queue& queue, std::string_view text, int step, int reach, double (*shape)(double)) {
    const Bytes in = random_picture(PixelFormat::grey);
    const auto sample = [&](int column, int row) { return in[row * source_width + column]; };
    const double centre = (step - 1) / 2.0;
    std::vector<double> expected;
    for (int y = 0; y < source_height; y += step) {
        for (int x = 0; x < source_width; x += step) {
            expected.push_back(filtered(sample, source_width, source_height, x + centre, y + centre, reach, shape));
        }
    }
    expect_near("the pixels", through_chain(queue, text, PixelFormat::grey, in), expected, 1);
}

void check_resize(const Queue& queue) {
    check_filter(queue, "resize=101x59", 2, 2, [](double distance) { return triangle(distance / 2); });
}

void check_blur(const Queue& queue) {
    check_filter(queue, "blur=1", 1, 3, [](double distance) { return std::exp(-distance * distance / 2); });
}

void check_regions(const Queue& queue) {
    constexpr int side = 24;
    const Bytes in = random_picture(PixelFormat::rgb);
    std::vector<video::Region> regions;
    std::vector<double> expected;
    for (const auto& [left, top] : {std::pair{0, 0}, {31, 17}, {source_width - side, source_height - side}}) {
        regions.push_back({0, static_cast<float>(left), static_cast<float>(top), side, side});
        for (int i = 0; i < 3 * side * side; ++i) {
            const int pixel = (top + i / side % side) * source_width + left + i % side;
            expected.push_back(in[3 * pixel + i / (side * side)] / 255.0);
        }
    }
    const std::array frames{PackedFrame(queue, {PixelFormat::rgb, source_width, source_height}, in).frame};
    const Buffer<float> tensor(queue.device(), expected.size());
    Chain().resize(side, side).convert(PixelFormat::rgb_planar_float).run(queue, frames, regions, tensor);
    expect_near("the tensor", to_host(queue, tensor), expected, 1e-4);
}

}  // namespace

Part chain_part() {
    return {"chains",
            {{"NV12 to RGB", check_conversion},
             {"crop and turn", check_moves},
             {"resize", check_resize},
             {"blur", check_blur},
             {"regions to a tensor", check_regions}}};
}

}  // namespace rondo::selftest

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>
#include <numeric>
#include <random>

#include "support/copy_floor.hpp"
#include "video/chain_cases.hpp"

namespace rondo::bench {

namespace {

using video::Chain;
using video::DeviceFrame;
using video::FrameFormat;
using video::FrameLayout;
using video::PixelFormat;
using video::ResizeFilter;

constexpr double blur_sigma = 1.4;
constexpr int blur_radius = 3;

video::HostFrame packed_frame(const FrameFormat& format, std::vector<std::uint8_t>& bytes) {
    return {FrameLayout::packed(format), HostView<std::uint8_t>::wrap(bytes.data(), bytes.size())};
}

Chain to_tensor(const Chain& resized, PixelFormat pixels = PixelFormat::rgb_planar_float) {
    return resized.convert(pixels).normalise(tensor_mean, tensor_deviation);
}

Work rondo_chain(const Device& device, const ChainCase& of) {
    const Queue queue(device);
    return ChainFrames(queue, of).work([queue, chain = of.chain](const DeviceFrame& input, const DeviceFrame& output) {
        chain.run(queue, input, output);
    });
}

/// Sixteen cameras of 1080p and 720p, into one tensor.
Work rondo_chain_batch(const Device& device) {
    const Queue queue(device);
    std::vector<DeviceFrame> frames;
    for (int i = 0; i < 16; ++i) {
        const FrameFormat format{PixelFormat::nv12, i % 2 == 0 ? 1920U : 1280U, i % 2 == 0 ? 1080U : 720U};
        std::vector<std::uint8_t> picture = chain_picture(format);
        frames.push_back(video::allocate_frame(device, format));
        video::upload(queue, packed_frame(format, picture), frames.back()).wait();
    }
    const Buffer<float> tensor(device, frames.size() * 3 * 640 * 640);
    constexpr std::size_t batches = 8;
    const auto run = [=, chain = to_tensor(Chain().letterbox(640, 640))] {
        for (std::size_t i = 0; i < batches; ++i) chain.run(queue, frames, tensor);
        queue.finish();
    };
    return {.run = run, .amount = batches * frames.size()};
}

Work chain_floor(Backend backend, const ChainCase& of) {
    const Device device = device_for(backend);
    if (device.info().type == DeviceType::cpu) throw Skipped("on a CPU the peer is FFmpeg");
    const std::size_t read = FrameLayout::packed(of.input).size_bytes();
    const std::size_t written = FrameLayout::packed(of.chain.output_format(of.input)).size_bytes();
    return copy_floor(device, read + written, gpu_frames_bytes / read + 1, gpu_calls);
}

std::string convolution_filters() {
    std::string taps;
    for (const float tap : blur_taps()) taps += fmt::format(" {}", std::lround(256 * tap));
    return fmt::format("convolution=0m='{0}':0mode=row,convolution=0m='{0}':0mode=column", taps.substr(1));
}

const Registration chain_registration([] {
    for (const ChainCase& each : chain_cases()) {
        add_rondo(each.name, [=](const Device& device) { return rondo_chain(device, each); });
        if (each.job != ChainJob::beside_floor) continue;
        for (const Backend backend : {Backend::cuda, Backend::opencl}) {
            add(each.name, "copy-" + to_string(backend), [=] { return chain_floor(backend, each); });
        }
    }
    add_rondo("video/batch-letterbox", rondo_chain_batch);
});

}  // namespace

std::vector<ChainCase> chain_cases() {
    using enum PixelFormat;
    const Chain to_rgb = Chain().convert(rgb);
    const Chain blurring = Chain().blur(blur_sigma, blur_radius);
    const auto scale = [](std::size_t width, std::size_t height, const char* flags, const char* pixels) {
        return fmt::format("scale={}:{}:in_color_matrix=bt709:out_color_matrix=bt709:flags={},format={}", width, height,
                           flags, pixels);
    };
    std::vector<ChainCase> all;
    for (const std::size_t height : {1080, 2160}) {
        const std::size_t width = height * 16 / 9;
        const auto add_case = [&](const char* name, ChainJob job, PixelFormat pixels, const Chain& chain,
                                  std::string filters = {}) {
            all.push_back({fmt::format("video/{}-{}", name, height == 1080 ? "1080p" : "4K"),
                           job,
                           {pixels, width, height},
                           chain,
                           std::move(filters)});
        };
        const auto two_thirds = [&](bool antialias) {
            return Chain().resize(width * 2 / 3, height * 2 / 3, {ResizeFilter::lanczos, antialias});
        };
        // The cases with NPP as a peer have its taps: it repeats chroma, and does not widen a filter to shrink.
        add_case("tensor", ChainJob::tensor, nv12, to_tensor(Chain().resize(640, 360, {ResizeFilter::bilinear, false})),
                 scale(640, 360, "fast_bilinear", "gbrpf32"));
        add_case("rgb", ChainJob::rgb, nv12, to_rgb.with_chroma_filter(ResizeFilter::nearest),
                 scale(width, height, "neighbor", "rgb24"));
        add_case("lanczos", ChainJob::lanczos, grey, two_thirds(false));
        add_case("lanczos-antialiased", ChainJob::other, grey, two_thirds(true),
                 scale(width * 2 / 3, height * 2 / 3, "lanczos", "gray"));
        add_case("blur", ChainJob::blur, grey, blurring, convolution_filters());
        if (height == 1080) continue;

        add_case("rgb-bilinear-chroma", ChainJob::beside_floor, nv12, to_rgb,
                 scale(width, height, "bilinear+full_chroma_int", "rgb24"));
        add_case("rgb-nv12", ChainJob::beside_floor, rgb, Chain().convert(nv12),
                 scale(width, height, "bilinear", "nv12"));
        add_case("nv12-8x8", ChainJob::beside_floor, nv12, Chain().resize(8, 8, {ResizeFilter::area}),
                 scale(8, 8, "area", "nv12"));
        add_case("tone-map", ChainJob::beside_floor, p010, Chain().convert(nv12),
                 "zscale=tin=smpte2084:pin=bt2020:min=bt2020nc:rin=tv:t=linear:npl=203:p=bt709,format=gbrpf32,"
                 "tonemap=mobius:peak=4.926:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p");
        all.back().input.colour = {video::ColourMatrix::bt2020, {}, {}, video::Primaries::bt2020, video::Transfer::pq};
        all.back().ffmpeg_distance = 8;  // It has no BT.2390.

        add_case("tensor-antialiased", ChainJob::other, nv12, to_tensor(Chain().resize(640, 360)),
                 scale(640, 360, "bilinear", "gbrpf32"));
        add_case("nv12-halved", ChainJob::other, nv12, Chain().resize(width / 2, height / 2, {ResizeFilter::bicubic}),
                 scale(width / 2, height / 2, "bicubic", "nv12"));
        add_case("yuv420p-bgra", ChainJob::other, yuv420p, Chain().convert(bgra),
                 scale(width, height, "bilinear+full_chroma_int+accurate_rnd", "bgra"));
        add_case("p010-float", ChainJob::other, p010, Chain().convert(rgb_planar_float));
        add_case("p010-letterbox-half", ChainJob::other, p010, to_tensor(Chain().letterbox(640, 640), rgb_planar_half));
        add_case("nv12-turned", ChainJob::other, nv12, Chain().turn(1), "transpose=clock");
        add_case("nv12-blur", ChainJob::other, nv12, blurring);
        add_case("blur-31-taps", ChainJob::other, grey, Chain().blur(5));
    }
    return all;
}

std::vector<float> blur_taps() {
    std::vector<float> taps;
    for (int i = -blur_radius; i <= blur_radius; ++i) {
        taps.push_back(static_cast<float>(std::exp(-i * i / (2 * blur_sigma * blur_sigma))));
    }
    const float sum = std::accumulate(taps.begin(), taps.end(), 0.0F);
    for (float& tap : taps) tap /= sum;
    return taps;
}

std::vector<std::uint8_t> chain_picture(const FrameFormat& format) {
    std::vector<std::uint8_t> bytes;
    std::minstd_rand random(1);
    for (std::size_t plane = 0; plane < format.plane_count(); ++plane) {
        const double height = plane == 0 ? 30 : 8;
        std::vector<double> wave(format.row_bytes(plane) + format.height);
        for (std::size_t i = 0; i < wave.size(); ++i) wave[i] = height * std::sin(static_cast<double>(i) / 50);
        for (std::size_t y = 0; y < format.plane_height(plane); ++y) {
            for (std::size_t x = 0; x < format.row_bytes(plane); ++x) {
                const auto noise = static_cast<double>(plane == 0 ? random() % 64 : 32);
                bytes.push_back(static_cast<std::uint8_t>(96 + wave[x + y] + noise));
            }
        }
    }
    return bytes;
}

ChainFrames::ChainFrames(const Queue& queue, const ChainCase& of) : queue_(queue) {
    const Device& device = queue.device();
    std::vector<std::uint8_t> picture = chain_picture(of.input);
    const std::size_t total_bytes = device.info().type == DeviceType::cpu ? cpu_frames_bytes : gpu_frames_bytes;
    while (inputs_.size() * picture.size() < total_bytes) {
        inputs_.push_back(video::allocate_frame(device, of.input));
        outputs_.push_back(video::allocate_frame(device, of.chain.output_format(of.input)));
        // So that every page exists.
        for (const auto& plane : outputs_.back().planes()) queue.fill(plane.bytes, 0);
        if (inputs_.size() == 1) {
            video::upload(queue, packed_frame(of.input, picture), inputs_.front()).wait();
        } else {
            video::copy(queue, inputs_.front(), inputs_.back());
        }
    }
}

Work ChainFrames::work(const Call& call) const {
    const std::size_t calls = queue_.device().info().type == DeviceType::cpu ? cpu_calls : gpu_calls;
    const auto run = [frames = *this, call, calls, next = std::make_shared<std::size_t>()] {
        for (std::size_t i = 0; i < calls; ++i) {
            const std::size_t index = (*next)++ % frames.inputs_.size();
            call(frames.inputs_[index], frames.outputs_[index]);
        }
        frames.queue_.finish();
    };
    return {.run = run, .amount = calls};
}

std::vector<std::uint8_t> packed_bytes(const Queue& queue, const video::ConstDeviceFrame& frame) {
    std::vector<std::uint8_t> bytes(FrameLayout::packed(frame.format()).size_bytes());
    video::download(queue, frame, packed_frame(frame.format(), bytes)).wait();
    return bytes;
}

void check_same_work(const Queue& queue, const ChainCase& of, const std::vector<std::uint8_t>& result, double limit) {
    std::vector<std::uint8_t> picture = chain_picture(of.input);
    const DeviceFrame input = video::allocate_frame(queue.device(), of.input);
    const DeviceFrame output = video::allocate_frame(queue.device(), of.chain.output_format(of.input));
    video::upload(queue, packed_frame(of.input, picture), input);
    of.chain.run(queue, input, output);
    const std::vector<std::uint8_t> ours = packed_bytes(queue, output);

    const std::size_t size = video::pixel_info(output.format().pixels).sample_bytes;
    const auto code_at = [size](const std::uint8_t* place) -> double {
        if (size == 1) return *place;
        float value = 0;
        std::memcpy(&value, place, sizeof(value));
        return value * tensor_deviation[0] * 255;
    };
    double sum = 0;
    for (std::size_t i = 0; i < ours.size(); i += size) sum += std::abs(code_at(&ours[i]) - code_at(&result.at(i)));
    const double mean = sum * static_cast<double>(size) / static_cast<double>(ours.size());

    if (!(mean <= limit)) {
        throw std::runtime_error(fmt::format("the peer's result is {:.3f} codes from Rondo's on average", mean));
    }
}

}  // namespace rondo::bench

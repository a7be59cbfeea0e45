// The element against videoconvertscale, from a buffer of the pool that each offers to a buffer on the host. Both have
// their default filters: Rondo's widens when it shrinks, and the peer's keeps to two taps.

#include <fmt/format.h>
#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <cmath>
#include <memory>
#include <thread>
#include <vector>

#include "gstreamer/element.hpp"
#include "gstreamer/owned.hpp"
#include "support/bench.hpp"

namespace rondo::bench {
namespace {

using gstreamer::Owned;

struct ElementCase {
    const char* name;
    const char* input;
    const char* output;
    const char* chain;
};

constexpr ElementCase element_cases[] = {
    {"gstreamer/i420-1080p-to-nv12-720p", "format=I420,width=1920,height=1080", "format=NV12,width=1280,height=720",
     "resize=1280x720,convert=nv12"},
    {"gstreamer/nv12-1080p-to-rgb-360p", "format=NV12,width=1920,height=1080", "format=RGB,width=640,height=360",
     "resize=640x360,convert=rgb"},
    {"gstreamer/nv12-4K-to-bgrx-1080p", "format=NV12,width=3840,height=2160", "format=BGRx,width=1920,height=1080",
     "resize=1920x1080,convert=bgrx"},
    {"gstreamer/yuy2-720p-to-i420-1080p", "format=YUY2,width=1280,height=720", "format=I420,width=1920,height=1080",
     "resize=1920x1080,convert=yuv420p"},
    {"gstreamer/i420-1080p-to-720p", "format=I420,width=1920,height=1080", "format=I420,width=1280,height=720",
     "resize=1280x720"},
};

constexpr std::size_t frames_in_a_run = 8;

class ElementRun {
public:
    ElementRun(const std::string& element, const ElementCase& test) {
        gst_init(nullptr, nullptr);
        gstreamer::register_element(nullptr);
        GstElement* made = gst_parse_launch(element.c_str(), nullptr);
        if (made == nullptr) throw Skipped(fmt::format("GStreamer cannot make {}", element));
        const Owned<GstElement> held(GST_ELEMENT(gst_object_ref_sink(made)));
        harness_.reset(gst_harness_new_with_element(made, "sink", "src"));

        const auto caps =
            fmt::format("video/x-raw,{},framerate=30/1,pixel-aspect-ratio=1/1,colorimetry=bt709", test.input);
        gst_harness_set_sink_caps_str(harness_.get(), fmt::format("video/x-raw,{}", test.output).c_str());
        gst_harness_set_src_caps_str(harness_.get(), caps.c_str());
        GstVideoInfo info;
        gst_video_info_from_caps(&info, Owned<GstCaps>(gst_caps_from_string(caps.c_str())).get());
        const std::vector<std::uint8_t> picture = waves(info);
        for (std::size_t i = 0; i < frames_in_a_run; ++i) {
            const auto& input = inputs_.emplace_back(gst_harness_create_buffer(harness_.get(), info.size));
            gst_buffer_fill(input.get(), 0, picture.data(), picture.size());
        }
    }

    void run() const {
        for (std::size_t i = 0; i < frames_in_a_run; ++i) convert(i);
    }

    std::vector<std::uint8_t> result() const {
        const Owned<GstBuffer> output = convert(0);
        std::vector<std::uint8_t> bytes(gst_buffer_get_size(output.get()));
        gst_buffer_extract(output.get(), 0, bytes.data(), bytes.size());
        return bytes;
    }

private:
    /// Smooth, so that the two filters agree.
    static std::vector<std::uint8_t> waves(const GstVideoInfo& info) {
        std::vector<std::uint8_t> bytes(info.size);
        const auto stride = static_cast<std::size_t>(info.stride[0]);
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            const std::size_t row = i / stride;
            const double across = static_cast<double>(i % stride) / static_cast<double>(stride);
            bytes[i] = static_cast<std::uint8_t>(128 + 25 * std::sin(8 * M_PI * across) +
                                                 25 * std::sin(static_cast<double>(row) / 40));
        }
        return bytes;
    }

    Owned<GstBuffer> convert(std::size_t index) const {
        if (gst_harness_push(harness_.get(), gst_buffer_ref(inputs_[index].get())) != GST_FLOW_OK) {
            throw std::runtime_error("the element refused a frame");
        }
        return Owned<GstBuffer>(gst_harness_pull(harness_.get()));
    }

    std::unique_ptr<GstHarness, decltype(&gst_harness_teardown)> harness_{nullptr, gst_harness_teardown};
    std::vector<Owned<GstBuffer>> inputs_;
};

std::string rondo_element(const Device& device, const ElementCase& test) {
    return fmt::format("rondo device={} chain={}", device.info().index, test.chain);
}

void check_same_picture(const std::vector<std::uint8_t>& ours, const std::vector<std::uint8_t>& theirs) {
    if (ours.size() != theirs.size()) throw std::runtime_error("the peer's frame has another size");
    double error = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) error += std::abs(ours[i] - theirs[i]);
    error /= static_cast<double>(ours.size());
    // The peer's matrix works in 8 bits, and is off by up to 6.
    if (error > 4) throw std::runtime_error(fmt::format("the peer's samples differ by {:.1f} on average", error));
}

Work work_of(const std::shared_ptr<const ElementRun>& element) {
    return {.run = [element] { element->run(); }, .amount = frames_in_a_run, .unit = "frames"};
}

const Registration element_registration([] {
    for (const ElementCase& test : element_cases) {
        add_rondo(test.name, [test](const Device& device) {
            return work_of(std::make_shared<ElementRun>(rondo_element(device, test), test));
        });
        for (const bool has_threads : {true, false}) {
            add(test.name, has_threads ? "videoconvertscale" : "videoconvertscale-1-thread", [test, has_threads] {
                const unsigned threads = has_threads ? std::thread::hardware_concurrency() : 1;
                const auto peer = std::make_shared<ElementRun>(
                    fmt::format("videoconvertscale dither=none n-threads={}", threads), test);
                check_same_picture(ElementRun(rondo_element(Device::open(), test), test).result(), peer->result());
                return work_of(peer);
            });
        }
    }
});

}  // namespace
}  // namespace rondo::bench

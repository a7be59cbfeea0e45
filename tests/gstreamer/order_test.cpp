// What the denoiser's delay does to frames and events.

#include <fmt/format.h>

#include <deque>
#include <random>

#include "gstreamer/rig.hpp"
#include "rondo/video/denoiser.hpp"
#include "rondo/video/frame_ring.hpp"
#include "support/frames.hpp"

using namespace rondo::test;
using namespace rondo::video;

namespace {

/// Does random things to an element, and keeps a plain list of the frames that it owes.
class Script {
public:
    Script(const rondo::Device& device, std::uint32_t seed) : rig_(rondo_on(device, "denoise-sigma=0")), random_(seed) {
        change_caps();
    }

    void step() {
        switch (random_() % 20) {
            case 0:
                return change_caps();
            case 1:
                is_mirrored_ = !is_mirrored_;
                return rig_.set("chain", is_mirrored_ ? "flip_horizontally" : "");
            case 2:
                denoises_ = random_() % 4 != 0;
                return rig_.set("denoise", denoises_ ? "true" : "false");
            case 3:
                owed_.clear();
                return rig_.flush();
            case 4:
                rig_.send(gst_event_new_gap(number_ * frame_time, frame_time));
                return check_frames(0);
            case 5: {
                const Owned<GstQuery> query(gst_query_new_drain());
                gst_pad_peer_query(rig_.harness()->srcpad, query.get());
                return check_frames(0);
            }
            case 6:
            case 7:
                title_ = fmt::format("from frame {}", number_);
                rig_.send(gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, title_.c_str(), nullptr)));
                return;
            default:
                return push_frame();
        }
    }

    void end() {
        BOOST_TEST(rig_.send(gst_event_new_eos()));
        check_frames(0);
        BOOST_TEST(rig_.take_error() == "");
    }

private:
    struct Owed {
        std::size_t number;
        std::size_t width;
        Samples picture;
        std::string title;
        bool follows_break;
    };

    void change_caps() {
        width_ = 8 * (2 + random_() % 3);
        rig_.set_input(raw_caps("GRAY8", width_, 16));
        check_frames(0);
    }

    void push_frame() {
        Samples picture = random_samples(width_ * 16, static_cast<std::uint32_t>(random_()));
        Owned<GstBuffer> buffer = buffer_of(picture, number_);
        const bool follows_break = random_() % 12 == 0;
        if (follows_break) GST_BUFFER_FLAG_SET(buffer.get(), GST_BUFFER_FLAG_DISCONT);
        for (auto row = picture.begin(); is_mirrored_ && row != picture.end(); row += width_) {
            std::reverse(row, row + width_);
        }
        owed_.push_back({number_++, width_, picture, title_, follows_break});
        BOOST_TEST_REQUIRE(rig_.push(std::move(buffer)) == GST_FLOW_OK);
        check_frames(denoises_ ? denoise_window.after : 0);
    }

    void check_frames(std::size_t most_held) {
        for (const Rig::Frame& frame : rig_.take_frames()) {
            BOOST_TEST_REQUIRE(!owed_.empty());
            const Owed& owed = owed_.front();
            BOOST_TEST_REQUIRE(frame.buffer->pts == owed.number * frame_time);
            BOOST_TEST(frame.buffer->duration == frame_time);
            BOOST_TEST(frame.buffer->offset == owed.number);
            BOOST_TEST(GST_BUFFER_IS_DISCONT(frame.buffer.get()) == owed.follows_break, owed.number);
            BOOST_TEST(gst_caps_is_subset(frame.caps.get(), parse_caps(raw_caps("GRAY8", owed.width, 16)).get()));
            BOOST_TEST(frame.title == owed.title);
            BOOST_TEST(samples_in(frame.buffer.get()) == owed.picture);
            owed_.pop_front();
        }
        BOOST_TEST_REQUIRE(owed_.size() <= most_held);
    }

    Rig rig_;
    std::mt19937 random_;
    std::size_t number_ = 0;
    std::size_t width_ = 0;
    bool is_mirrored_ = false;
    bool denoises_ = false;
    std::string title_;
    std::deque<Owed> owed_;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(gstreamer)

RONDO_DEVICE_TEST(denoising_is_the_librarys_and_ends_with_every_frame) {
    const FrameFormat format{PixelFormat::grey, 64, 48, {.range = ColourRange::full}};
    Rig rig(rondo_on(device, "denoise=true chain=flip_horizontally"), raw_caps("GRAY8", 64, 48));
    FrameRing ring(queue, denoise_window);
    Denoiser denoiser;
    std::vector<Samples> expected;
    const auto denoise = [&](const std::vector<FrameWindow>& windows) {
        for (const FrameWindow& window : windows) {
            const DeviceFrame clean = allocate_frame(device, format);
            denoiser.run(window, clean);
            Samples& picture = expected.emplace_back(frame_to_host(queue, clean));
            for (auto row = picture.begin(); row != picture.end(); row += 64) std::reverse(row, row + 64);
        }
    };
    for (std::uint32_t number = 0; number < 6; ++number) {
        Samples noisy = random_samples(64 * 48, number);
        for (std::uint8_t& sample : noisy) sample = static_cast<std::uint8_t>(100 + sample % 16);
        BOOST_TEST_REQUIRE(rig.push(buffer_of(noisy, number)) == GST_FLOW_OK);
        denoise(ring.push(frame_to_device(queue, format, noisy)));
    }
    BOOST_TEST(gst_harness_buffers_received(rig.harness()) == 4U);
    rig.send(gst_event_new_eos());
    denoise(ring.flush());

    std::vector<Samples> results;
    for (const Rig::Frame& frame : rig.take_frames()) results.push_back(samples_in(frame.buffer.get()));
    BOOST_TEST((results == expected));
}

RONDO_DEVICE_TEST(the_delay_is_reported_as_latency) {
    const Rig rig(rondo_on(device), raw_caps("GRAY8", 16, 16));
    gst_harness_set_upstream_latency(rig.harness(), 7 * GST_MSECOND);
    BOOST_TEST(gst_harness_query_latency(rig.harness()) == 7U * GST_MSECOND);
    BOOST_TEST(!rig.take_message(GST_MESSAGE_LATENCY));

    rig.set("denoise", "true");
    BOOST_TEST(rig.take_message(GST_MESSAGE_LATENCY));
    BOOST_TEST(gst_harness_query_latency(rig.harness()) == 47U * GST_MSECOND);

    rig.set_input("video/x-raw,format=GRAY8,width=16,height=16,framerate=10/1");
    BOOST_TEST(rig.take_message(GST_MESSAGE_LATENCY));
    BOOST_TEST(gst_harness_query_latency(rig.harness()) == 207U * GST_MSECOND);
}

RONDO_DEVICE_TEST(late_frames_are_dropped_only_on_request) {
    for (const bool drops : {false, true}) {
        Rig rig(rondo_on(device, drops ? "qos=true" : ""), raw_caps("GRAY8", 16, 16));
        gst_harness_push_upstream_event(rig.harness(), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 1, frame_time));
        for (std::size_t i = 0; i < 4; ++i) BOOST_TEST(rig.push(buffer_of(Samples(16 * 16), i)) == GST_FLOW_OK);
        const std::vector<Rig::Frame> frames = rig.take_frames();
        BOOST_TEST_REQUIRE(frames.size() == (drops ? 2U : 4U));
        BOOST_TEST(GST_BUFFER_IS_DISCONT(frames[0].buffer.get()) == drops);
        BOOST_TEST(!GST_BUFFER_IS_DISCONT(frames[1].buffer.get()));
        gint64 position = 0;
        BOOST_TEST(gst_pad_peer_query_position(rig.harness()->srcpad, GST_FORMAT_TIME, &position));
        BOOST_TEST(position == static_cast<gint64>(4 * frame_time));
    }
}

RONDO_DEVICE_TEST(random_changes_lose_no_frame_and_keep_the_order) {
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        BOOST_TEST_INFO_SCOPE("seed " << seed);
        Script script(device, seed);
        for (int step = 0; step < 150; ++step) script.step();
        script.end();
    }
}

BOOST_AUTO_TEST_SUITE_END()

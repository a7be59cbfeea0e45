#pragma once

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include <cstdint>
#include <string>
#include <vector>

#include "gstreamer/owned.hpp"
#include "support/device_test.hpp"

namespace rondo::test {

using gstreamer::Owned;
using Samples = std::vector<std::uint8_t>;

/// Of the caps that `raw_caps` gives.
inline constexpr GstClockTime frame_time = GST_SECOND / 50;

/// Raw video at 50 frames a second, with `more` fields.
std::string raw_caps(const std::string& format, std::size_t width, std::size_t height, const std::string& more = {});
Owned<GstCaps> parse_caps(const std::string& text);
GstVideoInfo info_of(const std::string& caps);

/// The frame of that number in a stream, in GStreamer's usual layout.
Owned<GstBuffer> buffer_of(const Samples& bytes, std::size_t number = 0);
Samples samples_in(GstBuffer* buffer);
Samples random_samples(std::size_t count, std::uint32_t seed);
GstEvent* orientation_event(const std::string& orientation);

/// As gst-launch takes it.
Owned<GstElement> launch(const std::string& description);
/// The element `rondo` on that device.
std::string rondo_on(const Device& device, const std::string& properties = {});

/// One element in GStreamer's harness, with a bus. A warning of GLib's fails the test.
class Rig {
public:
    struct Frame {
        Owned<GstBuffer> buffer;
        // What the events before it had said.
        Owned<GstCaps> caps;
        std::string orientation;
        std::string title;
    };

    explicit Rig(const std::string& element, const std::string& input_caps = {});
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;
    ~Rig();

    GstHarness* harness() const { return harness_; }
    void set(const char* property, const std::string& value) const;
    /// With a new segment.
    void set_input(const std::string& caps) const;
    void set_output(const std::string& caps) const;
    bool send(GstEvent* event) const;
    void flush() const;
    GstFlowReturn push(Owned<GstBuffer> buffer) const;

    /// Those that have come out since the last call.
    std::vector<Frame> take_frames();
    /// Pushes a buffer, and requires one frame for it.
    Frame pass(Owned<GstBuffer> buffer);
    /// Whether the output's caps have these fields, as "width=8,height=8", and none of those that are `absent`.
    boost::test_tools::assertion_result gives(const std::string& fields,
                                              const std::vector<std::string>& absent = {}) const;
    /// The text of the next error on the bus; empty if there is none.
    std::string take_error() const;
    bool take_message(GstMessageType type) const;

private:
    void note(GstPadProbeInfo* passing);

    Owned<GstBus> bus_;
    GstHarness* harness_ = nullptr;
    int warnings_before_;
    Frame said_;
    std::vector<Frame> frames_;
};

}  // namespace rondo::test

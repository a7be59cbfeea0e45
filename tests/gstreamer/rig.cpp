#include "gstreamer/rig.hpp"

#include <fmt/format.h>

#include <atomic>
#include <random>

#include "gstreamer/element.hpp"

namespace rondo::test {

namespace {

std::atomic<int> glib_warnings = 0;

void start_gstreamer() {
    [[maybe_unused]] static const bool is_started = [] {
        gst_init(nullptr, nullptr);
        const auto count = [](const gchar* domain, GLogLevelFlags level, const gchar* text, gpointer) {
            if ((level & (G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING)) != 0) ++glib_warnings;
            g_log_default_handler(domain, level, text, nullptr);
        };
        g_log_set_default_handler(count, nullptr);
        return gstreamer::register_element(nullptr) != FALSE;
    }();
}

void read_tag(GstEvent* event, const char* name, std::string& value) {
    GstTagList* tags = nullptr;
    gst_event_parse_tag(event, &tags);
    const gchar* text = nullptr;
    if (gst_tag_list_peek_string_index(tags, name, 0, &text)) value = text;
}

}  // namespace

std::string raw_caps(const std::string& format, std::size_t width, std::size_t height, const std::string& more) {
    return fmt::format("video/x-raw,format={},width={},height={},framerate=50/1{}{}", format, width, height,
                       more.empty() ? "" : ",", more);
}

Owned<GstCaps> parse_caps(const std::string& text) {
    start_gstreamer();
    Owned<GstCaps> caps(gst_caps_from_string(text.c_str()));
    BOOST_TEST_REQUIRE((caps != nullptr), text);
    return caps;
}

GstVideoInfo info_of(const std::string& caps) {
    GstVideoInfo info;
    BOOST_TEST_REQUIRE(gst_video_info_from_caps(&info, parse_caps(caps).get()), caps);
    return info;
}

Owned<GstBuffer> buffer_of(const Samples& bytes, std::size_t number) {
    Owned<GstBuffer> buffer(gst_buffer_new_memdup(bytes.data(), bytes.size()));
    buffer->pts = number * frame_time;
    buffer->duration = frame_time;
    buffer->offset = number;
    return buffer;
}

Samples samples_in(GstBuffer* buffer) {
    Samples bytes(gst_buffer_get_size(buffer));
    gst_buffer_extract(buffer, 0, bytes.data(), bytes.size());
    return bytes;
}

Samples random_samples(std::size_t count, std::uint32_t seed) {
    std::mt19937 random(seed);
    Samples bytes(count);
    for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
    return bytes;
}

GstEvent* orientation_event(const std::string& orientation) {
    return gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation.c_str(), nullptr));
}

Owned<GstElement> launch(const std::string& description) {
    start_gstreamer();
    GstElement* element = gst_parse_launch_full(description.c_str(), nullptr, GST_PARSE_FLAG_FATAL_ERRORS, nullptr);
    BOOST_TEST_REQUIRE((element != nullptr), "cannot make " << description);
    return Owned<GstElement>(GST_ELEMENT(gst_object_ref_sink(element)));
}

std::string rondo_on(const Device& device, const std::string& properties) {
    return fmt::format("rondo device={} {}", device.info().index, properties);
}

Rig::Rig(const std::string& element, const std::string& input_caps) : warnings_before_(glib_warnings) {
    const Owned<GstElement> made = launch(element);
    bus_.reset(gst_bus_new());
    gst_element_set_bus(made.get(), bus_.get());
    harness_ = gst_harness_new_with_element(made.get(), "sink", "src");
    gst_harness_set_drop_buffers(harness_, TRUE);
    const auto probe = [](GstPad*, GstPadProbeInfo* passing, gpointer rig) {
        static_cast<Rig*>(rig)->note(passing);
        return GST_PAD_PROBE_OK;
    };
    gst_pad_add_probe(harness_->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, probe, this, nullptr);
    if (!input_caps.empty()) set_input(input_caps);
}

Rig::~Rig() {
    gst_harness_teardown(harness_);
    gst_bus_set_flushing(bus_.get(), TRUE);
    BOOST_TEST(glib_warnings == warnings_before_);
}

void Rig::note(GstPadProbeInfo* passing) {
    if ((passing->type & GST_PAD_PROBE_TYPE_BUFFER) != 0) {
        frames_.push_back({Owned<GstBuffer>(gst_buffer_ref(gst_pad_probe_info_get_buffer(passing))),
                           Owned<GstCaps>(gst_pad_get_current_caps(harness_->sinkpad)), said_.orientation,
                           said_.title});
    } else if (GstEvent* event = gst_pad_probe_info_get_event(passing); GST_EVENT_TYPE(event) == GST_EVENT_TAG) {
        read_tag(event, GST_TAG_IMAGE_ORIENTATION, said_.orientation);
        read_tag(event, GST_TAG_TITLE, said_.title);
    }
}

void Rig::set(const char* property, const std::string& value) const {
    gst_util_set_object_arg(G_OBJECT(harness_->element), property, value.c_str());
}

void Rig::set_input(const std::string& caps) const {
    gst_harness_set_src_caps(harness_, parse_caps(caps).release());
}

void Rig::set_output(const std::string& caps) const {
    gst_harness_set_sink_caps(harness_, parse_caps(caps).release());
}

bool Rig::send(GstEvent* event) const {
    return gst_harness_push_event(harness_, event) != FALSE;
}

void Rig::flush() const {
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    BOOST_TEST(send(gst_event_new_flush_start()));
    BOOST_TEST(send(gst_event_new_flush_stop(TRUE)));
    BOOST_TEST(send(gst_event_new_segment(&segment)));
}

GstFlowReturn Rig::push(Owned<GstBuffer> buffer) const {
    return gst_harness_push(harness_, buffer.release());
}

std::vector<Rig::Frame> Rig::take_frames() {
    return std::exchange(frames_, {});
}

Rig::Frame Rig::pass(Owned<GstBuffer> buffer) {
    const GstFlowReturn flow = push(std::move(buffer));
    BOOST_TEST_REQUIRE(take_error() == "");
    BOOST_TEST_REQUIRE(flow == GST_FLOW_OK);
    BOOST_TEST_REQUIRE(frames_.size() == 1U);
    return std::move(take_frames().front());
}

boost::test_tools::assertion_result Rig::gives(const std::string& fields,
                                               const std::vector<std::string>& absent) const {
    const Owned<GstCaps> caps(gst_pad_get_current_caps(harness_->sinkpad));
    bool fits = caps && gst_caps_is_subset(caps.get(), parse_caps("video/x-raw," + fields).get());
    for (const std::string& name : absent) {
        fits = fits && !gst_structure_has_field(gst_caps_get_structure(caps.get(), 0), name.c_str());
    }
    boost::test_tools::assertion_result result(fits);
    result.message() << gstreamer::text_of(caps.get()) << " against " << fields;
    return result;
}

std::string Rig::take_error() const {
    const Owned<GstMessage> message(gst_bus_pop_filtered(bus_.get(), GST_MESSAGE_ERROR));
    if (!message) return {};
    g_autoptr(GError) error = nullptr;
    gst_message_parse_error(message.get(), &error, nullptr);
    return error->message;
}

bool Rig::take_message(GstMessageType type) const {
    return Owned<GstMessage>(gst_bus_pop_filtered(bus_.get(), type)) != nullptr;
}

}  // namespace rondo::test

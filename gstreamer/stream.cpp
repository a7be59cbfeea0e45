#include "stream.hpp"

#include <fmt/format.h>

#include "bus.hpp"
#include "mapped_frame.hpp"
#include "orientation_tags.hpp"
#include "pinned_allocator.hpp"

namespace rondo::gstreamer {

namespace {

GstClockTime frame_time_in(const GstCaps* caps) {
    int frames = 0;
    int seconds = 0;
    gst_structure_get_fraction(gst_caps_get_structure(caps, 0), "framerate", &frames, &seconds);
    return frames > 0 && seconds > 0 ? gst_util_uint64_scale_int_ceil(GST_SECOND, seconds, frames) : assumed_frame_time;
}

bool outlasts_flush(const GstEvent* event) {
    return GST_EVENT_IS_STICKY(event) && GST_EVENT_TYPE(event) != GST_EVENT_SEGMENT;
}

std::shared_ptr<const Conversion> conversion_for(const video::Chain& chain, const GstCaps* caps,
                                                 const video::FrameOrientation& orientation) try {
    return std::make_shared<const Conversion>(chain, caps, orientation);
} catch (const Error& error) {
    throw NotNegotiated(error.what());
}

}  // namespace

Stream::Stream(GstBaseTransform* element, const GstBaseTransformClass& base, SharedState& shared, const Device& device)
    : element_(element),
      base_(base),
      shared_(shared),
      input_allocator_(make_pinned_allocator(device)),
      output_allocator_(make_pinned_allocator(device)),
      processor_(device) {}

bool Stream::take_event(Owned<GstEvent> event) {
    switch (GST_EVENT_TYPE(event.get())) {
        case GST_EVENT_FLUSH_STOP:
            discard();
            return send(std::move(event));
        case GST_EVENT_STREAM_START:
            start_new_stream();
            return send(std::move(event));
        case GST_EVENT_CAPS:
            take_caps(event.get());
            return true;
        case GST_EVENT_TAG:
            take_tags(event.get());
            break;
        case GST_EVENT_SEGMENT:
            drain();
            break;
        // No frame need follow these, so nothing can wait for one.
        case GST_EVENT_GAP:
        case GST_EVENT_SEGMENT_DONE:
        case GST_EVENT_STREAM_GROUP_DONE:
            if (awaits_negotiation()) negotiate();
            drain();
            break;
        case GST_EVENT_EOS:
            if (awaits_negotiation()) try_to_negotiate();
            drain();
            return send(std::move(event));
        default:
            break;
    }
    if (outgoing_.empty() && !awaits_negotiation()) return send(std::move(event));
    outgoing_.emplace_back(std::move(event));
    return true;
}

void Stream::start_new_stream() {
    drain();
    if (orientation_.is_specified()) applied_.reset();
    orientation_ = {};
    orientation_tags_.reset();
    sent_orientation_.reset();
}

void Stream::take_caps(GstEvent* event) {
    GstCaps* caps = nullptr;
    gst_event_parse_caps(event, &caps);
    if (applied_ && gst_caps_is_equal(caps, caps_.get())) return;
    drain();
    caps_.reset(gst_caps_ref(caps));
    const GstClockTime latency = shared_.latency();
    shared_.frame_time = frame_time_in(caps);
    if (shared_.latency() != latency) post_new_latency(GST_ELEMENT(element_));
    try_to_negotiate();
}

void Stream::take_tags(GstEvent* event) {
    const std::optional<video::FrameOrientation> orientation = orientation_in(event);
    if (!orientation) return;
    if (*orientation != orientation_) {
        drain();
        orientation_ = *orientation;
        sent_orientation_.reset();
        if (caps_) try_to_negotiate();
    }
    orientation_tags_.reset(gst_event_ref(event));
}

void Stream::negotiate() {
    applied_.reset();
    const std::shared_ptr<const Settings> settings = shared_.settings.get();
    settings->check();
    const std::shared_ptr<const Conversion> conversion = conversion_for(settings->chain, caps_.get(), orientation_);
    shared_.conversion.set(conversion);
    send_caps(*conversion);
    processor_.configure(*settings);
    applied_ = settings;
    if (sent_orientation_ && *sent_orientation_ != conversion->formats().output.orientation) {
        outgoing_.emplace_back(Owned<GstEvent>(gst_event_ref(orientation_tags_.get())));
    }
    send_what_is_due();
}

void Stream::try_to_negotiate() try { negotiate(); } catch (const Error&) {
}

void Stream::send_caps(const Conversion& conversion) {
    const Owned<GstCaps> sent(gst_pad_get_current_caps(element_->srcpad));
    if (sent && gst_caps_is_equal(sent.get(), conversion.output_caps())) return;
    // The base class takes the output's caps from the shared conversion, sends them, and makes their pool.
    if (base_.sink_event(element_, gst_event_new_caps(caps_.get()))) return;

    constexpr std::size_t most_letters = 600;
    const Owned<GstCaps> wanted(gst_pad_peer_query_caps(element_->srcpad, nullptr));
    throw NotNegotiated(
        fmt::format("the chain gives [{}], but the next element takes [{:.{}}]; end the chain with a "
                    "convert or a resize that fits, or put videoconvertscale after it",
                    text_of(conversion.output_caps()), text_of(wanted.get()), most_letters));
}

GstFlowReturn Stream::take_frame(Owned<GstBuffer> frame) {
    if (!caps_) throw NotNegotiated("a buffer came before any caps; give the source caps of raw video");
    const bool has_new_settings = applied_ != shared_.settings.get();
    const bool follows_break = GST_BUFFER_IS_DISCONT(frame.get());
    if (has_new_settings || follows_break) {
        if (const GstFlowReturn flow = drain(); flow != GST_FLOW_OK) return flow;
    }
    if (has_new_settings) negotiate();

    // The base class drops a late frame if `qos` is on. Otherwise it makes a buffer, and calls `transform`.
    GstFlowReturn flow = base_.submit_input_buffer(element_, follows_break, frame.release());
    GstBuffer* started = nullptr;
    if (flow == GST_FLOW_OK) flow = base_.generate_output(element_, &started);
    Owned<GstBuffer> output(started);
    has_dropped_ = flow == GST_BASE_TRANSFORM_FLOW_DROPPED;
    if (flow != GST_FLOW_OK) return flow;

    outgoing_.emplace_back(std::move(output));
    ++outgoing_frames_;
    return send_what_is_due();
}

void Stream::transform(GstBuffer* input, GstBuffer* output) {
    const std::shared_ptr<const Conversion> conversion = shared_.conversion.get();
    const Conversion::Formats& formats = conversion->formats_of(input);
    conversion->flag_fields(input, output);
    if (has_dropped_) GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAG_DISCONT);
    processor_.push(map_frame(input, conversion->input_info(), formats.input, GST_MAP_READ),
                    map_frame(output, conversion->output_info(), formats.output, GST_MAP_WRITE));
}

GstFlowReturn Stream::drain() {
    processor_.finish();
    return send_what_is_due();
}

void Stream::discard() {
    processor_.clear();
    outgoing_frames_ = 0;
    std::erase_if(outgoing_, [](const Item& item) {
        const auto* event = std::get_if<Owned<GstEvent>>(&item);
        return event == nullptr || !outlasts_flush(event->get());
    });
}

bool Stream::send(Owned<GstEvent> event) {
    if (GST_EVENT_TYPE(event.get()) == GST_EVENT_TAG && orientation_in(event.get())) {
        sent_orientation_ = applied_ ? shared_.conversion.get()->formats().output.orientation : orientation_;
        event = with_orientation(event.get(), *sent_orientation_);
    }
    return base_.sink_event(element_, event.release()) != FALSE;
}

GstFlowReturn Stream::send(Owned<GstBuffer> frame) {
    // The base class answers a query of the position from this.
    if (element_->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(frame.get())) {
        element_->segment.position = frame->pts + (GST_BUFFER_DURATION_IS_VALID(frame.get()) ? frame->duration : 0);
    }
    return gst_pad_push(element_->srcpad, frame.release());
}

GstFlowReturn Stream::send_what_is_due() {
    GstFlowReturn flow = GST_FLOW_OK;
    while (!outgoing_.empty() && !awaits_negotiation()) {
        const bool is_frame = std::holds_alternative<Owned<GstBuffer>>(outgoing_.front());
        if (is_frame && outgoing_frames_ == processor_.pending()) break;
        Item item = std::move(outgoing_.front());
        outgoing_.pop_front();
        if (!is_frame) {
            send(std::get<Owned<GstEvent>>(std::move(item)));
            continue;
        }
        --outgoing_frames_;
        // After a refusal the rest are dropped, as they would have been had they come one by one.
        if (flow == GST_FLOW_OK) flow = send(std::get<Owned<GstBuffer>>(std::move(item)));
    }
    return flow;
}

}  // namespace rondo::gstreamer

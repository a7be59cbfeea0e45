// The element as GObject and GstBaseTransform see it. No exception gets past this file.

#include "element.hpp"

#include <fmt/format.h>
#include <gst/base/gstbasetransform.h>

#include <optional>

#include "bus.hpp"
#include "metas.hpp"
#include "pinned_allocator.hpp"
#include "pixel_formats.hpp"
#include "properties.hpp"
#include "stream.hpp"

namespace rondo::gstreamer {

namespace {

struct ElementState : SharedState {
    std::optional<Stream> stream;  ///< From `start` to `stop`, under the stream's lock.
};

struct ElementInstance {
    GstBaseTransform base;
    ElementState* state;
};

const GstBaseTransformClass* base_class = nullptr;

ElementState& state_of(gpointer element) {
    return *static_cast<ElementInstance*>(element)->state;
}

/// Gives `work` the stream, and puts what it throws on the bus.
template <class Work>
GstFlowReturn streaming(GstBaseTransform* element, const Work& work) {
    Stream& stream = *state_of(element).stream;
    try {
        return work(stream);
    } catch (const std::exception&) {
        stream.discard();
        // A seek makes any negotiation fail; the next frame tries again.
        return GST_PAD_IS_FLUSHING(element->srcpad) ? GST_FLOW_FLUSHING : post_current_error(GST_ELEMENT(element));
    }
}

Device device_at(int index) {
    if (index == automatic) return Device::open();
    const std::vector<DeviceInfo> all = devices();
    if (std::cmp_less(index, all.size())) return Device::open(all[index]);
    throw InvalidArgument(fmt::format("there is no device {} among {}; `rondo info` lists them", index, all.size()));
}

gboolean on_start(GstBaseTransform* element) try {
    ElementState& state = state_of(element);
    const auto settings = state.settings.get();
    settings->check();
    state.stream.emplace(element, *base_class, state, device_at(settings->device));
    return TRUE;
} catch (const std::exception&) {
    post_current_error(GST_ELEMENT(element));
    return FALSE;
}

gboolean on_stop(GstBaseTransform* element) {
    state_of(element).stream.reset();
    state_of(element).conversion.set(nullptr);
    return TRUE;
}

GstCaps* on_transform_caps(GstBaseTransform* element, GstPadDirection from, GstCaps* caps, GstCaps* filter) {
    const auto settings = state_of(element).settings.get();
    Owned<GstCaps> other =
        from == GST_PAD_SINK ? settings->open_caps.outputs_for(caps) : settings->open_caps.inputs_for(caps);
    return filter != nullptr ? gst_caps_intersect_full(filter, other.get(), GST_CAPS_INTERSECT_FIRST) : other.release();
}

GstCaps* on_fixate_caps(GstBaseTransform* element, GstPadDirection, GstCaps*, GstCaps* offered) {
    gst_caps_unref(offered);
    return gst_caps_ref(state_of(element).conversion.get()->output_caps());
}

/// Never refuses for the next element's sake what the chain changes, so that the stream can say what does not fit.
void answer_input_caps(GstBaseTransform* element, GstQuery* query) {
    GstCaps* filter = nullptr;
    gst_query_parse_caps(query, &filter);
    const Owned<GstCaps> wanted(gst_pad_peer_query_caps(element->srcpad, nullptr));
    const Owned<GstCaps> outputs(
        gst_caps_intersect_full(wanted.get(), supported_caps().get(), GST_CAPS_INTERSECT_FIRST));
    const Owned<GstCaps> inputs(on_transform_caps(element, GST_PAD_SRC, outputs.get(), filter));
    gst_query_set_caps_result(query, inputs.get());
}

void add_latency(GstQuery* query, GstClockTime own) {
    gboolean is_live = FALSE;
    GstClockTime least = 0;
    GstClockTime most = 0;
    gst_query_parse_latency(query, &is_live, &least, &most);
    gst_query_set_latency(query, is_live, least + own, GST_CLOCK_TIME_IS_VALID(most) ? most + own : most);
}

gboolean on_query(GstBaseTransform* element, GstPadDirection pad, GstQuery* query) {
    const GstQueryType type = GST_QUERY_TYPE(query);
    if (pad == GST_PAD_SINK && type == GST_QUERY_CAPS) {
        answer_input_caps(element, query);
        return TRUE;
    }
    // The base class would answer only once the output is negotiated.
    if (pad == GST_PAD_SINK && type == GST_QUERY_ALLOCATION) {
        gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, nullptr);
        return put_first(query, state_of(element).stream->input_allocator());
    }
    if (pad == GST_PAD_SINK && type == GST_QUERY_DRAIN)
        streaming(element, [](Stream& stream) { return stream.drain(); });
    if (!base_class->query(element, pad, query)) return FALSE;
    if (pad == GST_PAD_SRC && type == GST_QUERY_LATENCY) add_latency(query, state_of(element).latency());
    return TRUE;
}

gboolean on_decide_allocation(GstBaseTransform* element, GstQuery* query) {
    return put_first(query, state_of(element).stream->output_allocator());
}

gboolean on_sink_event(GstBaseTransform* element, GstEvent* event) {
    if (!GST_EVENT_IS_SERIALIZED(event)) return base_class->sink_event(element, event);
    const auto take = [&](Stream& stream) {
        return stream.take_event(Owned<GstEvent>(event)) ? GST_FLOW_OK : GST_FLOW_ERROR;
    };
    return streaming(element, take) == GST_FLOW_OK;
}

/// A pointer's place goes back through the chain.
gboolean on_src_event(GstBaseTransform* element, GstEvent* event) {
    const auto conversion = state_of(element).conversion.get();
    video::Point place;
    if (conversion && GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION &&
        gst_navigation_event_get_coordinates(event, &place.x, &place.y)) {
        place = conversion->mapping().to_input(place);
        event = gst_event_make_writable(event);
        gst_navigation_event_set_coordinates(event, place.x, place.y);
    }
    return base_class->src_event(element, event);
}

/// The stream sends its frames itself. The base class would put a DISCONT flag on the wrong one of those that are held.
GstFlowReturn on_submit(GstBaseTransform* element, gboolean, GstBuffer* frame) {
    return streaming(element, [&](Stream& stream) { return stream.take_frame(Owned<GstBuffer>(frame)); });
}

/// Without a buffer the base class would stop the stream, and say nothing.
GstFlowReturn on_prepare_output(GstBaseTransform* element, GstBuffer* input, GstBuffer** output) {
    return streaming(element, [&](Stream&) {
        const GstFlowReturn flow = base_class->prepare_output_buffer(element, input, output);
        if (flow != GST_FLOW_ERROR) return flow;
        throw OutOfMemory(fmt::format("there is no pinned memory for a frame of {} bytes; hold fewer frames downstream",
                                      state_of(element).conversion.get()->output_info().size));
    });
}

GstFlowReturn on_transform(GstBaseTransform* element, GstBuffer* input, GstBuffer* output) {
    return streaming(element, [&](Stream& stream) {
        stream.transform(input, output);
        return GST_FLOW_OK;
    });
}

gboolean on_transform_meta(GstBaseTransform* element, GstBuffer* output, GstMeta* meta, GstBuffer* input) {
    carry_meta(*state_of(element).conversion.get(), meta, input, output);
    return FALSE;
}

void init_object_class(GObjectClass* type) {
    type->set_property = [](GObject* element, guint id, const GValue* value, GParamSpec*) {
        ElementState& state = state_of(element);
        const GstClockTime latency = state.latency();
        state.settings.update([&](Settings& settings) { write_property(settings, id, value); });
        if (state.latency() != latency) post_new_latency(GST_ELEMENT(element));
    };
    type->get_property = [](GObject* element, guint id, GValue* value, GParamSpec*) {
        read_property(*state_of(element).settings.get(), id, value);
    };
    type->finalize = [](GObject* element) {
        delete &state_of(element);
        G_OBJECT_CLASS(base_class)->finalize(element);
    };
    install_properties(type);
}

void init_element_class(gpointer type, gpointer) {
    base_class = GST_BASE_TRANSFORM_CLASS(g_type_class_peek_parent(type));
    init_object_class(G_OBJECT_CLASS(type));

    GstElementClass* element = GST_ELEMENT_CLASS(type);
    gst_element_class_set_static_metadata(element, "Rondo", "Filter/Effect/Video",
                                          "Denoises, crops, resizes, converts and grades video on CUDA or OpenCL",
                                          "The Rondo project");
    const Owned<GstCaps> caps = supported_caps();
    gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps.get()));
    gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps.get()));

    GstBaseTransformClass& transform = *GST_BASE_TRANSFORM_CLASS(type);
    transform.start = on_start;
    transform.stop = on_stop;
    transform.transform_caps = on_transform_caps;
    transform.fixate_caps = on_fixate_caps;
    transform.query = on_query;
    transform.decide_allocation = on_decide_allocation;
    transform.sink_event = on_sink_event;
    transform.src_event = on_src_event;
    transform.submit_input_buffer = on_submit;
    transform.prepare_output_buffer = on_prepare_output;
    transform.transform = on_transform;
    transform.transform_meta = on_transform_meta;
}

void init_element(GTypeInstance* element, gpointer) {
    reinterpret_cast<ElementInstance*>(element)->state = new ElementState;
}

}  // namespace

gboolean register_element(GstPlugin* plugin) {
    static const GType type =
        g_type_register_static_simple(GST_TYPE_BASE_TRANSFORM, "GstRondo", sizeof(GstBaseTransformClass),
                                      init_element_class, sizeof(ElementInstance), init_element, GTypeFlags{});
    return gst_element_register(plugin, "rondo", GST_RANK_NONE, type);
}

}  // namespace rondo::gstreamer

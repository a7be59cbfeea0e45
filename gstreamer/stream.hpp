#pragma once

#include <gst/base/gstbasetransform.h>

#include <deque>
#include <memory>
#include <optional>
#include <variant>

#include "owned.hpp"
#include "processor.hpp"
#include "shared_state.hpp"

namespace rondo::gstreamer {

/// The streaming thread's side of a started element. It negotiates, and sends frames and events on in the order that
/// they came. Its calls throw; after that, call `discard`.
///
/// An orientation's tag follows the caps, and may be what makes them fit the chain or the next element. So a
/// negotiation that fails is an error only once a frame needs it, and events wait until then.
class Stream {
public:
    /// `base` has GstBaseTransform's own functions.
    Stream(GstBaseTransform* element, const GstBaseTransformClass& base, SharedState& shared, const Device& device);

    /// For serialized events.
    bool take_event(Owned<GstEvent> event);
    GstFlowReturn take_frame(Owned<GstBuffer> frame);
    /// Starts to make `output`, which the base class has given the times and metas of `input`.
    void transform(GstBuffer* input, GstBuffer* output);

    /// Completes the frames that are held, and sends them.
    GstFlowReturn drain();
    /// Drops them, with the events that a flush makes void.
    void discard();

    GstAllocator* input_allocator() const { return input_allocator_.get(); }
    GstAllocator* output_allocator() const { return output_allocator_.get(); }

private:
    using Item = std::variant<Owned<GstBuffer>, Owned<GstEvent>>;

    bool awaits_negotiation() const { return caps_ && !applied_; }
    void take_caps(GstEvent* event);
    void take_tags(GstEvent* event);
    void start_new_stream();
    /// No frame may be held.
    void negotiate();
    void try_to_negotiate();
    void send_caps(const Conversion& conversion);

    bool send(Owned<GstEvent> event);
    GstFlowReturn send(Owned<GstBuffer> frame);
    GstFlowReturn send_what_is_due();

    GstBaseTransform* const element_;
    const GstBaseTransformClass& base_;
    SharedState& shared_;
    const Owned<GstAllocator> input_allocator_;
    const Owned<GstAllocator> output_allocator_;
    Processor processor_;

    Owned<GstCaps> caps_;
    video::FrameOrientation orientation_;
    Owned<GstEvent> orientation_tags_;  ///< To send again when a new chain changes what they must say.
    std::optional<video::FrameOrientation> sent_orientation_;
    std::shared_ptr<const Settings> applied_;  ///< Null unless these were negotiated with that input.

    std::deque<Item> outgoing_;
    std::size_t outgoing_frames_ = 0;
    bool has_dropped_ = false;  ///< The latest frame, for being late.
};

}  // namespace rondo::gstreamer

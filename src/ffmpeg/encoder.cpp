#include "ffmpeg/encoder.hpp"

#include "ffmpeg/encoder_settings.hpp"
#include "ffmpeg/frame_views.hpp"
#include "ffmpeg/tags.hpp"
#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

/// Whether the same samples are the same picture in both.
bool has_same_samples(const Picture& a, const Picture& b) {
    if (without_range(a.pixels) != without_range(b.pixels) || a.width != b.width || a.height != b.height) return false;
    if (a.colour.range != b.colour.range) return false;
    return model_of(a.pixels) != video::ColourModel::yuv ||
           (a.colour.matrix == b.colour.matrix &&
            chroma_position(a.pixels, a.colour.siting) == chroma_position(b.pixels, b.colour.siting));
}

bool is_padded(const video::ConstHostFrame& frame) {
    return std::ranges::all_of(frame.planes(), [](const auto& plane) {
        return plane.bytes.capacity() - plane.bytes.limit() >= swscale_padding;
    });
}

/// Leaves `frame` with memory for `picture` that nothing else refers to.
AVFrame& make_ready(OwnedFrame& frame, const Picture& picture) {
    if (frame && av_frame_is_writable(frame.get()) != 0 && frame->format == picture.pixels &&
        frame->width == picture.width && frame->height == picture.height) {
        return *frame;
    }
    frame = new_frame();
    frame->format = picture.pixels;
    frame->width = picture.width;
    frame->height = picture.height;
    check_status(av_frame_get_buffer(frame.get(), 0), "ffmpeg::Writer: allocating " + to_string(picture));
    return *frame;
}

}  // namespace

Encoder::Encoder(const Device& device, ChosenEncoder chosen, Notes& notes)
    : chosen_(std::move(chosen)),
      notes_(notes),
      action_(fmt::format("ffmpeg::Writer: encoding with {}", context().codec->name)),
      converter_(device) {}

void Encoder::send(const video::ConstHostFrame& frame, FieldOrder field_order, const TimeSpan& time) {
    const OwnedFrame input = fitted(frame);
    tag_frame(*input, tags());
    if (field_order != tags().field_order) {
        set_field_order(*input, field_order);
        notes_.add("the field order changes in mid-stream, but the file's header has the first frame's");
    }
    input->pts = frames_sent_++;
    input->quality = context().global_quality;
    times_.push_back(time);
    check_status(avcodec_send_frame(chosen_.context.get(), input.get()), action_);
}

void Encoder::send_end() {
    check_status(avcodec_send_frame(chosen_.context.get(), nullptr), action_);
}

OwnedPacket Encoder::next_packet() {
    OwnedPacket packet = new_packet();
    const int status = avcodec_receive_packet(chosen_.context.get(), packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
    check_status(status, action_);

    const std::int64_t shown = packet->pts != AV_NOPTS_VALUE ? packet->pts : frames_sent_ - 1;
    const std::int64_t decoded = packet->dts != AV_NOPTS_VALUE ? packet->dts : shown;
    packet->pts = time_of(shown).start;
    packet->dts = time_of(decoded).start;
    packet->duration = time_of(shown).duration;
    for (; first_timed_frame_ < decoded && times_.size() > 1; ++first_timed_frame_) times_.pop_front();
    return packet;
}

/// A frame that is reordered is decoded before the first is shown.
TimeSpan Encoder::time_of(std::int64_t frame_number) const {
    const std::int64_t index = frame_number - first_timed_frame_;
    const std::int64_t nearest = std::clamp<std::int64_t>(index, 0, std::ssize(times_) - 1);
    const TimeSpan& known = times_[nearest];
    return {known.start + (index - nearest) * known.duration, known.duration};
}

OwnedFrame Encoder::fitted(const video::ConstHostFrame& frame) {
    const Picture source = picture_of(frame.format());
    OwnedFrame given = borrowing_frame(frame);
    if (has_same_samples(source, picture())) {
        given->format = picture().pixels;
        if (borrows_frames(context())) {
            // FFmpeg would copy a frame that has no buffer.
            given->buf[0] = allocated(av_buffer_alloc(1));
            return given;
        }
        converter_.copy(*given, make_ready(converted_, picture()));
    } else {
        if (source != last_source_) note_conversion(source);
        if (!is_padded(frame)) converter_.copy(*given, make_ready(staged_, source));
        converter_.convert(is_padded(frame) ? *given : *staged_, source, make_ready(converted_, picture()), picture());
    }
    return OwnedFrame(allocated(av_frame_clone(converted_.get())));
}

void Encoder::note_conversion(const Picture& source) {
    last_source_ = source;
    const auto describe = [](const Picture& side) {
        const bool is_full = side.colour.range == video::ColourRange::full;
        if (model_of(side.pixels) != video::ColourModel::yuv) return to_string(side);
        return fmt::format("{} ({}, {})", to_string(side), av_color_space_name(tag_for(side.colour.matrix)),
                           is_full ? "full" : "limited");
    };
    notes_.add(fmt::format("frames of {} were converted to {} for {}", describe(source), describe(picture()),
                           context().codec->name));
}

}  // namespace rondo::ffmpeg

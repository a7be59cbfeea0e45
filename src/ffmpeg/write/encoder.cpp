#include "ffmpeg/write/encoder.hpp"

#include "ffmpeg/colour_tags.hpp"
#include "ffmpeg/frame_views.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "ffmpeg/versions.hpp"
#include "ffmpeg/write/encoder_settings.hpp"
#include "ffmpeg/write/hardware_frames.hpp"
#include "ffmpeg/write/tags.hpp"

namespace rondo::ffmpeg {

namespace {

/// "640x480 yuv420p (smpte170m, limited)"
std::string coding_text(const Picture& picture) {
    if (model_of(picture.pixels) != video::ColourModel::yuv) return to_string(picture);
    const bool is_full = picture.colour.range == video::ColourRange::full;
    return fmt::format("{} ({}, {})", to_string(picture), matrix_name(picture.colour.matrix),
                       is_full ? "full" : "limited");
}

bool is_padded(const video::ConstHostFrame& frame) {
    return std::ranges::all_of(frame.planes(), [](const auto& plane) {
        return plane.bytes.capacity() - plane.bytes.limit() >= swscale_padding;
    });
}

}  // namespace

Encoder::Encoder(const Device& device, ChosenEncoder chosen, Notes& notes)
    : chosen_(std::move(chosen)),
      notes_(notes),
      action_(fmt::format("ffmpeg::Writer: encoding with {}", context().codec->name)),
      converter_(device),
      keeps_captions_(can_keep_captions(*context().codec)) {}

void Encoder::check_takes(const Picture& source) const {
    if (const std::string obstacle = obstacle_to_converting(source, picture()); !obstacle.empty()) {
        refuse<Unsupported>("Writer::write: the file is {}, and a frame of {} does not fit, since {}; use a Chain",
                            coding_text(picture()), coding_text(source), obstacle);
    }
}

void Encoder::send(const video::ConstHostFrame& frame, const Properties& own, const TimeSpan& time) {
    OwnedFrame input = fitted(frame);
    if (input->width != context().width || input->height != context().height) {
        const Picture even{picture().pixels, context().width, context().height};
        converter_.copy_to_other_size(*input, make_ready(evened_, even), is_interlaced(frame.format().fields));
        input = clone_of(*evened_);
        if (frames_sent_ == 0) {
            notes_.add(fmt::format("{} has no size of {}x{}, so the frames are {}x{}", pixel_format_name(even.pixels),
                                   picture().width, picture().height, even.width, even.height));
        }
    }
    if (context().hw_frames_ctx != nullptr) input = in_hardware_frame(context(), *input);
    if (keeps_captions_ && !own.captions.empty()) {
        std::ranges::copy(
            own.captions,
            allocated(av_frame_new_side_data(input.get(), AV_FRAME_DATA_A53_CC, own.captions.size()))->data);
    }
    tag_frame(*input, tags());
    set_field_order(*input, own.field_order);
    note_changes(own);
    has_encoded_alpha_ |= pixel_info(frame.format().pixels).has_alpha() && has_alpha(picture().pixels);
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
        if (std::exchange(last_source_, source) != source) note_conversion(source);
        if (!is_padded(frame)) converter_.copy(*given, make_ready(staged_, source));
        converter_.convert(is_padded(frame) ? *given : *staged_, source, make_ready(converted_, picture()), picture());
    }
    return OwnedFrame(allocated(av_frame_clone(converted_.get())));
}

void Encoder::note_changes(const Properties& own) {
    Properties named{.primaries = own.primaries, .transfer = own.transfer};
    Properties first{.primaries = tags().primaries, .transfer = tags().transfer};
    name_usual_light(named);
    name_usual_light(first);
    const std::pair<const char*, bool> changes[] = {
        {"field order", own.field_order != tags().field_order},
        {"orientation", own.orientation != tags().orientation},
        {"colour gamut", primaries_for(named.primaries) != primaries_for(first.primaries)},
        {"transfer function", transfer_for(named.transfer) != transfer_for(first.transfer)},
    };
    for (const auto& [name, has_changed] : changes) {
        if (!has_changed) continue;
        notes_.add(fmt::format("the {} changes in mid-stream, but the file's header has the first frame's", name));
    }
}

void Encoder::note_conversion(const Picture& source) const {
    const char* const name = context().codec->name;
    Picture rearranged = source;
    rearranged.pixels = picture().pixels;
    // NV12 and planar 4:2:0, say, are the same samples in another order.
    const bool loses_nothing = av_get_pix_fmt_loss(picture().pixels, source.pixels, 1) == 0 &&
                               av_get_pix_fmt_loss(source.pixels, picture().pixels, 1) == 0;
    if (loses_nothing && has_same_samples(rearranged, picture())) return;
    notes_.add(
        fmt::format("frames of {} were converted to {} for {}", coding_text(source), coding_text(picture()), name));
    if (has_alpha(source.pixels) && !has_alpha(picture().pixels)) {
        notes_.add(fmt::format("alpha was dropped: {} from {} has none; by default .mov, .mkv and .webm keep it",
                               pixel_format_name(picture().pixels), name));
    }
}

}  // namespace rondo::ffmpeg

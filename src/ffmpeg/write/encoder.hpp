#pragma once

#include <deque>

#include "ffmpeg/converter.hpp"
#include "ffmpeg/write/encoder_choice.hpp"
#include "ffmpeg/write/notes.hpp"
#include "ffmpeg/write/video_clock.hpp"

namespace rondo::ffmpeg {

/// Turns frames of any format into packets.
///
/// Many encoders take only some time bases, or only even steps. So FFmpeg's sees frame numbers, and the packets get
/// their frames' times back.
class Encoder {
public:
    /// `notes` must outlive it.
    Encoder(const Device& device, ChosenEncoder chosen, Notes& notes);

    const AVCodecContext& context() const { return *chosen_.context; }
    const Picture& picture() const { return chosen_.picture; }
    const Properties& tags() const { return chosen_.tags; }

    bool keeps_captions() const { return keeps_captions_; }
    bool has_encoded_alpha() const { return has_encoded_alpha_; }

    /// @throws Unsupported if such frames cannot be converted to `picture()`.
    void check_takes(const Picture& source) const;
    /// For frames that are converted to `picture()` before they are sent. Any thread may call it.
    void note_conversion(const Picture& source) const;
    /// `own` are the frame's tags. Its memory is in use until `next_packet` gives null.
    void send(const video::ConstHostFrame& frame, const Properties& own, const TimeSpan& time);
    void send_end();
    OwnedPacket next_packet();

private:
    OwnedFrame fitted(const video::ConstHostFrame& frame);
    void note_changes(const Properties& own);
    TimeSpan time_of(std::int64_t frame_number) const;

    ChosenEncoder chosen_;
    Notes& notes_;
    std::string action_;
    Converter converter_;
    /// Frames with padding, as given and as the encoder takes them.
    OwnedFrame staged_;
    OwnedFrame converted_;
    OwnedFrame evened_;
    std::optional<Picture> last_source_;
    bool keeps_captions_;
    bool has_encoded_alpha_ = false;

    std::deque<TimeSpan> times_;
    std::int64_t first_timed_frame_ = 0;
    std::int64_t frames_sent_ = 0;
};

}  // namespace rondo::ffmpeg

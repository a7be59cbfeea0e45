#pragma once

#include "ffmpeg/write/carrier.hpp"
#include "ffmpeg/write/encoder.hpp"
#include "ffmpeg/write/sink.hpp"

namespace rondo::ffmpeg {

/// A video in a container, with what it carries over.
class VideoSink : public Sink {
public:
    /// `notes` must outlive it.
    VideoSink(const Device& device, const Container& container, Target target, WriterOptions options, Notes& notes);

    bool stores_orientation() const override { return muxer_.container().stores_orientation(); }

    void carry_over(FrameCursor& cursor, const std::shared_ptr<PacketFeed>& feed) override;
    void end_sound_at(double seconds) override;
    Losses losses() const override { return carrier_ ? carrier_->losses() : Losses{}; }

    Shaping shaping_for(const ChosenTags& frame, bool is_on_device) override;
    void write(const video::ConstHostFrame& frame, const Properties& tags) override;
    void end() override;
    std::filesystem::path commit(bool is_complete) override { return muxer_.commit(is_complete); }

private:
    void open_encoder(const ChosenTags& frame);
    void start(const video::FrameFormat& format, const Properties& first);
    void write_packets();
    void note_what_is_lost();

    Device device_;
    WriterOptions options_;
    Notes& notes_;
    Muxer muxer_;
    std::optional<Carrier> carrier_;
    std::optional<Encoder> encoder_;
    std::optional<VideoClock> clock_;
    double start_seconds_ = 0;
    SharedExtras layouts_;  ///< Those that the stream was given.
    std::optional<SharedExtras> noted_extras_;
};

}  // namespace rondo::ffmpeg

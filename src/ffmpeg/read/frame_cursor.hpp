#pragma once

#include "ffmpeg/extras.hpp"
#include "ffmpeg/read/frame_index.hpp"

namespace rondo::ffmpeg {

/// A decoder's frame, with all that its source says of it.
struct SourceFrame {
    OwnedFrame frame;  ///< Null at the end.
    Properties properties;
    SharedStream stream;
};

/// A place among a source's frames: it numbers and times them, and goes to any of them. The calls are Reader's.
class FrameCursor {
public:
    FrameCursor(std::shared_ptr<PacketFeed> feed, const Device& device, std::optional<DecoderPool> pool);

    /// It does not throw for damage.
    SourceFrame read();
    void seek_frame(std::size_t number);
    void seek(double seconds);
    std::size_t number_at(const char* action, double seconds);
    std::size_t frame_count();
    double duration();

    /// Has the feed's other packets sent to `mailbox`, from those of the next frame on.
    ///
    /// @throws InvalidArgument if they have been passed, and a frame was read since the last seek.
    void subscribe(const std::shared_ptr<Mailbox>& mailbox);

    /// The number of the next frame.
    std::size_t position() const { return position_; }
    std::size_t packets_decoded() const { return decoder_.packets_sent(); }
    /// @throws Unsupported for a source that cannot seek.
    FrameIndex& index(const char* action);

private:
    void refuse_unless_ahead(bool is_ahead) const;
    bool decode_one();
    SourceFrame described(OwnedFrame frame, std::size_t number);

    void prepare_move();
    void restart_from(const std::optional<FrameIndex::Key>& given, const FrameIndex::Frame& target);
    std::optional<std::size_t> checked_number(const AVFrame& frame);

    std::shared_ptr<PacketFeed> feed_;
    Device device_;
    Decoder decoder_;
    std::optional<FrameIndex> index_;

    std::size_t position_ = 0;
    /// Decoded frames, in a row. After a seek the one read last stays, for the program may ask for it again.
    std::deque<SourceFrame> frames_;
    std::size_t next_decoded_ = 0;  ///< The number that the decoder's next frame should have.
    std::int64_t last_serial_ = 0;
    std::optional<std::int64_t> first_serial_;
    std::optional<Properties> last_properties_;
    std::optional<Properties> first_properties_;

    bool has_sought_ = false;
    bool needs_move_ = false;
    bool needs_new_pass_ = false;
    bool has_read_since_seek_ = false;
    bool has_read_in_pass_ = false;
    /// Whether the decoder has not come straight from the start, so that the index numbers its frames.
    bool follows_index_ = false;
    bool skips_frames_ = false;
    /// The key frame that the decoder started from, until a frame has shown it to be one.
    std::optional<FrameIndex::Key> untried_key_;
    std::int64_t starting_key_ = 0;
};

}  // namespace rondo::ffmpeg

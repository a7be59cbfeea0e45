#pragma once

#include <cmath>
#include <mutex>

#include "ffmpeg/mailbox.hpp"
#include "ffmpeg/read/decoder_setup.hpp"
#include "ffmpeg/read/timeline.hpp"

namespace rondo::ffmpeg {

struct VideoPacket {
    OwnedPacket packet;       ///< Null at the end.
    std::int64_t serial = 0;  ///< Its place among the video's packets, from 1.
    SharedSetup setup;
    Landmark landmark;
    bool follows_jump = false;
};

/// A key frame, as a place to go on from.
struct Anchor {
    std::int64_t serial = 1;
    Landmark landmark;
    SharedSetup setup;
};

/// A source's packets on one timeline: the video's for a decoder, and the rest for the Writers that carry them. It gets
/// a lost connection back. Those Writers may call it from other threads.
class PacketFeed {
public:
    struct FirstFrame {
        std::size_t number = 0;
        double seconds = 0;
    };

    /// Throws as Reader's constructor.
    explicit PacketFeed(SharedSource source);
    PacketFeed(const PacketFeed&) = delete;
    PacketFeed& operator=(const PacketFeed&) = delete;

    const SharedSource& source() const { return source_; }
    const Outline& outline() const { return *outline_; }
    DamageLog& damage() { return damage_; }
    /// Tells the frames of this source from those of others.
    std::uint64_t id() const { return id_; }

    // For the decoder's side.

    VideoPacket next();
    /// Throws what has stopped the source, if anything has.
    void check_source();
    /// That of the packet that `next` gave last.
    std::int64_t serial() const { return serial_; }
    std::int64_t pass() const { return pass_; }
    /// Goes on from `anchor`, after a seek to it or else to `earlier`. If neither works, or without an anchor, it
    /// starts over. This begins a new pass, whose other packets count from `seconds` on.
    void return_to(const Anchor* anchor, const Anchor* earlier, double seconds);
    /// The Reader has given a frame of that time; or has none left.
    void note_frame(std::size_t number, double seconds, double duration);
    void note_end();

    // For Writers.

    /// Returns whether the source has been read from already, so that the mailbox has missed something.
    bool subscribe(const std::shared_ptr<Mailbox>& mailbox);
    bool has_subscribers();
    /// That of this pass.
    std::optional<FirstFrame> first_frame();
    /// Whether the source has stopped before its end, other than on request.
    bool has_failed() const { return has_failed_; }
    /// Reads on until the mailboxes have all that comes before `seconds`. Returns whether a frame begins later than
    /// `last_frame`; if none does, they have everything.
    bool deliver_up_to(double seconds, double last_frame);

private:
    void start(bool reopens);
    Demuxed read_or_reconnect();
    bool reconnect();
    bool read_one();
    void deliver(const Demuxed& item);
    void read_past(double seconds);

    const SharedSource source_;
    const std::uint64_t id_;
    DamageLog damage_;
    std::unique_ptr<Demuxer> demuxer_;
    const std::shared_ptr<const Outline> outline_;

    std::mutex mutex_;
    std::optional<Timeline> timeline_;
    SetupTracker setup_;
    std::exception_ptr failure_;
    std::atomic<bool> has_failed_ = false;
    int connection_ = 0;
    bool has_started_ = false;
    bool has_ended_ = false;
    std::int64_t serial_ = 0;
    std::int64_t serial_read_ = 0;
    std::atomic<std::int64_t> pass_ = 0;
    /// A live stream is joined at a key frame, if one comes within this many packets.
    std::size_t packets_to_skip_ = 0;
    /// Video that was read for the sake of the sound.
    std::deque<VideoPacket> waiting_;
    std::size_t waiting_bytes_ = 0;

    std::vector<std::weak_ptr<Mailbox>> mailboxes_;
    double earliest_wanted_ = -HUGE_VAL;
    std::map<int, double> sound_reached_;
    double video_reached_ = -HUGE_VAL;

    std::mutex frames_mutex_;
    std::optional<FirstFrame> first_frame_;
    std::optional<double> last_frame_;
    double last_frame_end_ = 0;
    bool has_given_all_ = false;
};

}  // namespace rondo::ffmpeg

#pragma once

#include <deque>

#include "ffmpeg/write/track.hpp"

namespace rondo::ffmpeg {

/// Puts a track's packets of sound end to end, for many players count samples and pass over the times. A gap gets
/// packets of silence. Where two pieces overlap, the end of the first gives way, which is mostly padding.
class SoundLine {
public:
    SoundLine(int track, SharedStream stream, const TrackContext& context);

    /// `start` is its time in the file.
    void add(OwnedPacket packet, double start);
    void end();

private:
    struct Placed {
        OwnedPacket packet;
        double start = 0;
        double duration = 0;
    };

    bool can_start_at(double start) const;
    void fill_gap(double start);
    bool make_room(double start, double duration);
    void hold(OwnedPacket packet, double start, double duration);
    void write_oldest();
    OwnedPacket framed(OwnedPacket packet);

    int track_;
    SharedStream stream_;
    TrackContext context_;
    std::optional<OwnedPacket> silence_;  ///< Once it has been asked for.
    std::vector<std::uint8_t> adts_header_;

    std::deque<Placed> held_;
    std::optional<double> next_given_;
    /// How much earlier than their own times the packets are put.
    double debt_ = 0;
    double last_written_ = -HUGE_VAL;
    double seconds_dropped_ = 0;
};

}  // namespace rondo::ffmpeg

#pragma once

#include <deque>
#include <functional>
#include <map>

#include "ffmpeg/read/demuxer.hpp"

namespace rondo::ffmpeg {

/// Gives the packets of all streams their times on one clock that starts at 0 and does not jump.
///
/// The video leads. Where its clock jumps, a new piece begins right after the last picture, or after the old sound if
/// that goes on for longer. Every other stream takes a piece's offset when its own clock jumps, which may be some
/// packets earlier or later, so the Timeline looks ahead there.
class Timeline {
public:
    Timeline(const Outline& outline, std::function<Demuxed()> read);

    /// In the order of `read`. Packets beside the video always have a pts.
    Demuxed next();

private:
    /// A packet's times in seconds, by its source's clock.
    struct Times {
        double decoded = 0;
        double shown = 0;
        double duration = 0;
    };

    /// How far a stream has come, by its source's clock.
    struct Clock {
        bool is_running = false;
        int connection = 0;
        double last = 0;  ///< The time of decoding.
        double last_shown = 0;
        double end = 0;
        double offset = 0;
        /// From decoding to showing, at the piece's start. It tells the end where not every frame has its own time.
        double delay = 0;
        bool lacks_times = false;

        void advance(const Demuxed& item, const Times& times, bool is_new_piece);
    };

    const Demuxed* peek(std::size_t index);
    std::optional<Times> times_of(const Demuxed& item) const;

    void place_video(Demuxed& item);
    void mend_video_times(AVPacket& packet) const;
    bool video_jumps(const Clock& clock, const Demuxed& item, const Times& times) const;
    std::optional<double> offset_of_coming_piece();
    double first_picture_of_piece(std::size_t start, std::size_t& limit);
    double offset_beside_sound(int stream, double offset, std::size_t start, std::size_t limit);

    void place_follower(Demuxed& item);
    double offset_for(const Clock& own, const Demuxed& item, double time);
    bool comes_back(int stream, double time);

    ClockKind kind_;
    double frame_seconds_;
    std::function<Demuxed()> read_;
    std::deque<Demuxed> ahead_;
    std::size_t bytes_ahead_ = 0;
    bool has_ended_ = false;

    Clock video_;
    std::optional<double> coming_offset_;
    std::map<int, Clock> sound_;
    std::map<int, Clock> others_;
};

}  // namespace rondo::ffmpeg

#pragma once

#include <optional>

#include "ffmpeg/read/frame_cursor.hpp"
#include "ffmpeg/tag_choice.hpp"
#include "ffmpeg/write/notes.hpp"
#include "rondo/video/chain.hpp"

namespace rondo::ffmpeg {

/// What the device is to make of a frame before a Sink takes it.
struct Shaping {
    /// Without one, the frame is taken as it is.
    std::optional<video::Chain> chain;
    /// Whether even a frame on the host has to go through it. Otherwise swscale can do the same.
    bool is_needed = false;
    bool turns = false;

    void add(const video::Chain& longer, bool needed) {
        chain = longer;
        is_needed |= needed;
    }
    video::Chain so_far() const { return chain.value_or(video::Chain()); }
    video::FrameFormat result(const video::FrameFormat& input) const {
        return chain ? chain->output_format(input) : input;
    }

    /// Turns the frame upright, if it is not.
    void add_upright(const video::FrameFormat& input);
    /// Makes it progressive and upright, and RGB unless it is that or grey: what a screen shows.
    void add_showing(const video::FrameFormat& input, bool makes_pixels_square);
};

/// One kind of output. `write` may come on another thread than the other calls, but only `shaping_for` comes meanwhile.
class Sink {
public:
    Sink() = default;
    Sink(const Sink&) = delete;
    Sink& operator=(const Sink&) = delete;
    virtual ~Sink() = default;

    virtual bool stores_orientation() const { return false; }
    virtual bool is_one_picture() const { return false; }

    /// Pictures and arrays hold none of it, and nobody expects them to.
    virtual void carry_over(FrameCursor& /*cursor*/, const std::shared_ptr<PacketFeed>& /*feed*/) {}
    virtual void end_sound_at(double /*seconds*/) {}
    /// Of the sound that is carried.
    virtual Losses losses() const { return {}; }

    /// For frames like this one. The first that it takes settles what the output is. Throws as Writer::write.
    virtual Shaping shaping_for(const ChosenTags& frame, bool is_on_device) = 0;
    virtual void write(const video::ConstHostFrame& frame, const Properties& tags) = 0;
    /// Writes all that is left.
    virtual void end() = 0;
    /// After `end`. Returns where the output is.
    virtual std::filesystem::path commit(bool is_complete) = 0;
};

/// The names of what `tags` has that is not written.
void note_extras_left_behind(const Properties& tags, bool keeps_captions, bool keeps_layouts, Notes& notes);

}  // namespace rondo::ffmpeg

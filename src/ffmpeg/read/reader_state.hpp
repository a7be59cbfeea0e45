#pragma once

#include <deque>

#include "ffmpeg/converter.hpp"
#include "ffmpeg/read/live_frames.hpp"
#include "rondo/ffmpeg/reader.hpp"
#include "rondo/host_pool.hpp"

namespace rondo::ffmpeg {

struct [[gnu::visibility("hidden")]] Reader::State {
    /// `open` gets the options with this Reader's own stop token in them.
    State(const Queue& frame_queue, ReaderOptions given, const std::function<Source(const ReaderOptions&)>& open);
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State();

    std::optional<DecodedFrame> read();
    std::vector<DecodedFrame> read_frames(std::span<const std::size_t> numbers);
    DecodedFrame frame_at(std::size_t number);
    DecodedFrame frame_of(const SourceFrame& next);
    /// For a call other than `read`.
    FrameCursor& idle_cursor(const char* action);
    void check_not_cancelled() const;
    void wait_for_queue();
    void check_ending();
    video::ConstHostFrame converted(const AVFrame& frame, video::Fields fields);
    video::ConstHostFrame cropped(const video::ConstHostFrame& frame, const AVStream& stream);

    Queue queue;
    std::stop_source stop;
    std::stop_callback<std::function<void()>> programs_stop;
    ReaderOptions options;
    std::shared_ptr<PacketFeed> feed;
    FrameCursor cursor;
    std::optional<LiveFrames> live_frames;
    Converter converter;
    std::optional<HostPool<std::uint8_t>> converted_frames;
    std::optional<HostPool<std::uint8_t>> cropped_frames;
    std::deque<Event> work_on_frames;
};

}  // namespace rondo::ffmpeg

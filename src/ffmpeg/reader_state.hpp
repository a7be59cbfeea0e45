#pragma once

#include <deque>

#include "ffmpeg/converter.hpp"
#include "ffmpeg/decoder.hpp"
#include "rondo/ffmpeg/reader.hpp"
#include "rondo/host_pool.hpp"

namespace rondo::ffmpeg {

struct [[gnu::visibility("hidden")]] Reader::State {
    State(const Queue& frame_queue, const std::filesystem::path& path, const ReaderOptions& given_options);

    std::optional<DecodedFrame> read();
    void wait_for_queue();
    void check_ending() const;
    video::ConstHostFrame converted(const AVFrame& frame, video::Fields fields);
    video::ConstHostFrame cropped(const video::ConstHostFrame& frame);

    Queue queue;
    ReaderOptions options;
    Demuxer demuxer;
    Decoder decoder;
    Converter converter;
    std::optional<HostPool<std::uint8_t>> converted_frames;
    std::optional<HostPool<std::uint8_t>> cropped_frames;
    std::deque<Event> work_on_frames;
    std::optional<Properties> last_properties;
    std::size_t frames_read = 0;
};

}  // namespace rondo::ffmpeg

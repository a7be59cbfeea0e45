#include "ffmpeg/write/track.hpp"

namespace rondo::ffmpeg {

std::string describe_stream(int index, const AVStream& stream) {
    return fmt::format("stream {} ({}, {})", index, kind_of(stream), avcodec_get_name(stream.codecpar->codec_id));
}

void note_left_out(int index, const AVStream& stream, const TrackContext& context) {
    const std::string cause = context.muxer.can_add_track()
                                  ? fmt::format("it cannot be copied into {}", context.muxer.container().name())
                                  : "it begins after the output's header was written for good";
    context.notes.add(fmt::format("{} was left out: {}", describe_stream(index, stream), cause));
}

std::map<std::string, std::string> carried_metadata(std::map<std::string, std::string> metadata) {
    std::erase_if(metadata, [](const auto& entry) {
        return is_one_of<std::string_view>(in_lower_case(entry.first),
                                           {"encoder", "duration", "major_brand", "minor_version", "compatible_brands",
                                            "rotate", "alpha_mode", "stereo_mode"});
    });
    return metadata;
}

std::shared_ptr<StreamCopy> carried_stream(const AVStream& stream, const AVCodecContext* encoder) {
    const char* const action = "ffmpeg::Writer: copying a stream";
    auto copy = std::make_shared<StreamCopy>();
    AVStream& carried = **copy;
    check_status(encoder != nullptr ? avcodec_parameters_from_context(carried.codecpar, encoder)
                                    : avcodec_parameters_copy(carried.codecpar, stream.codecpar),
                 action);
    if (encoder == nullptr) carried.codecpar->codec_tag = 0;
    carried.time_base = encoder != nullptr ? encoder->time_base : stream.time_base;
    carried.disposition = stream.disposition;
    for (const auto& [key, value] : carried_metadata(entries_of(stream.metadata))) {
        check_status(av_dict_set(&carried.metadata, key.c_str(), value.c_str(), 0), action);
    }
    return copy;
}

OwnedCodec open_decoder(const AVStream& stream) {
    const AVCodec* codec = avcodec_find_decoder(stream.codecpar->codec_id);
    if (codec == nullptr) return nullptr;
    OwnedCodec decoder(allocated(avcodec_alloc_context3(codec)));
    if (avcodec_parameters_to_context(decoder.get(), stream.codecpar) < 0) return nullptr;
    decoder->pkt_timebase = stream.time_base;
    // Sound keeps its priming, so that each frame has its packet's time.
    decoder->flags2 |= AV_CODEC_FLAG2_SKIP_MANUAL;
    return avcodec_open2(decoder.get(), codec, nullptr) >= 0 ? std::move(decoder) : nullptr;
}

}  // namespace rondo::ffmpeg

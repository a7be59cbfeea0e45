#include "ffmpeg/stream_copy.hpp"

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

StreamCopy::StreamCopy()
    : owner_(allocated(avformat_alloc_context())), stream_(allocated(avformat_new_stream(owner_.get(), nullptr))) {}

StreamCopy::StreamCopy(const AVStream& stream) : StreamCopy() {
    copy_stream(stream, *stream_);
}

void copy_stream(const AVStream& from, AVStream& to) {
    const char* const action = "copying a stream";
    check_status(avcodec_parameters_copy(to.codecpar, from.codecpar), action);
    check_status(av_dict_copy(&to.metadata, from.metadata, 0), action);
    to.time_base = from.time_base;
    to.disposition = from.disposition;
    to.sample_aspect_ratio = from.sample_aspect_ratio;
    to.avg_frame_rate = from.avg_frame_rate;
    for (const AVPacketSideData& data : side_data_of(from)) {
        set_side_data(to, data.type, std::as_bytes(std::span(data.data, data.size)));
    }
}

std::string kind_of(const AVStream& stream) {
    if ((stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) return "cover art";
    const char* kind = av_get_media_type_string(stream.codecpar->codec_type);
    return kind != nullptr ? kind : "unknown";
}

}  // namespace rondo::ffmpeg

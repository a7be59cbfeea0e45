#include "ffmpeg/container.hpp"

#include "ffmpeg/versions.hpp"

namespace rondo::ffmpeg {

namespace {

const AVOutputFormat* find_output_format(const std::filesystem::path& path, const std::string& name) {
    if (!name.empty()) {
        const AVOutputFormat* named = av_guess_format(name.c_str(), nullptr, nullptr);
        if (named == nullptr) refuse("ffmpeg::Writer: FFmpeg has no container {}; see `ffmpeg -muxers`", name);
        return named;
    }
    if (path == "/dev/null") return find_output_format(path, "null");
    const AVOutputFormat* guessed = av_guess_format(nullptr, ("video" + path.extension().string()).c_str(), nullptr);
    if (guessed == nullptr) {
        refuse("ffmpeg::Writer: the extension of {} names no container; use .mp4 or .mkv, or name one", path.string());
    }
    return guessed;
}

}  // namespace

Container::Container(const std::filesystem::path& path, const std::string& name)
    : format_(find_output_format(path, name)) {
    // Audio files name PNG, for their cover art.
    const bool holds_video = !is_one_of(format_->video_codec, {AV_CODEC_ID_NONE, AV_CODEC_ID_PNG});
    if (!is_null() && (!holds_video || (format_->flags & AVFMT_NOFILE) != 0)) {
        refuse<Unsupported>("ffmpeg::Writer: {} would be {}, which is not one file of video; use .mp4 or .mkv",
                            path.string(), format_->name);
    }
}

bool Container::is_mp4() const {
    return is_one_of(name(), {"mp4", "mov", "ipod", "3gp", "3g2", "psp", "f4v", "ismv"});
}

bool Container::is_matroska() const {
    return is_one_of(name(), {"matroska", "webm"});
}

bool Container::takes(AVCodecID codec) const {
    if (is_null()) return true;
    if (name() == "mpegts") {
        // It would take any other as private data, which nothing plays.
        return is_one_of(
            codec, {AV_CODEC_ID_H264, AV_CODEC_ID_HEVC, AV_CODEC_ID_MPEG1VIDEO, AV_CODEC_ID_MPEG2VIDEO,
                    AV_CODEC_ID_MPEG4, AV_CODEC_ID_AAC, AV_CODEC_ID_AAC_LATM, AV_CODEC_ID_MP2, AV_CODEC_ID_MP3,
                    AV_CODEC_ID_AC3, AV_CODEC_ID_EAC3, AV_CODEC_ID_DTS, AV_CODEC_ID_OPUS, AV_CODEC_ID_DVB_SUBTITLE});
    }
    if (is_one_of(name(), {"mpeg", "vob", "dvd"}) &&
        is_one_of(codec, {AV_CODEC_ID_MPEG2VIDEO, AV_CODEC_ID_MP3, AV_CODEC_ID_AC3})) {
        return true;
    }
    if (name().starts_with("og") && is_one_of(codec, {AV_CODEC_ID_OPUS, AV_CODEC_ID_FLAC})) return true;
    // Its muxer drops each frame for which there is not enough audio.
    if (name() == "dv") return codec == AV_CODEC_ID_DVVIDEO;
    // Matroska takes any video under a Windows codec's name, if asked loosely.
    const bool is_loose = name() == "matroska" && avcodec_get_type(codec) == AVMEDIA_TYPE_VIDEO;
    return avformat_query_codec(format_, codec, is_loose ? FF_COMPLIANCE_UNOFFICIAL : FF_COMPLIANCE_NORMAL) == 1;
}

bool Container::stores_alpha(AVCodecID codec) const {
    // Theirs is a second stream, beside the packets.
    if (is_one_of(codec, {AV_CODEC_ID_VP8, AV_CODEC_ID_VP9})) return is_matroska();
    return true;
}

bool Container::stores_orientation() const {
    return is_null() || is_mp4() || (is_matroska() && matroska_stores_orientation);
}

bool Container::has_no_timestamps() const {
    return !is_null() && ((format_->flags & AVFMT_NOTIMESTAMPS) != 0 || is_y4m() || is_one_of(name(), {"dv", "mxf"}));
}

bool Container::has_fixed_rate() const {
    return has_no_timestamps() || is_one_of(name(), {"avi", "ogg", "ogv"});
}

}  // namespace rondo::ffmpeg
